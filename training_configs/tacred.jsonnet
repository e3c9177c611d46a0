// TACRED, on a laptop.
local common = import 'lib/common.libsonnet';
local relations = import 'lib/sentence_relations.libsonnet';

relations.tacred(common.minilm, fraction=1.0)
