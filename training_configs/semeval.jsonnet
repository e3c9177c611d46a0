// SemEval-2010 Task 8, on a laptop.
local common = import 'lib/common.libsonnet';
local relations = import 'lib/sentence_relations.libsonnet';

relations.semeval(common.minilm, fraction=1.0)
