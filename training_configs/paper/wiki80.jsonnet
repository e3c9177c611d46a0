// Wiki80, with the paper's settings.
local common = import '../lib/common.libsonnet';
local relations = import '../lib/sentence_relations.libsonnet';

relations.wiki80(common.bert, fraction=1.0, paper=true)
