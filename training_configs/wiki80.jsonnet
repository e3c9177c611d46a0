// Wiki80, on a laptop. The bundled adapters have seen some of its dev sentences, so it starts plain.
local common = import 'lib/common.libsonnet';
local relations = import 'lib/sentence_relations.libsonnet';

relations.wiki80(common.minilm, fraction=0.1)
