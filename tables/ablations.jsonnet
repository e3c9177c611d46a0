// ERICA's table 6. Pass the encoders that training_configs/ablations/ gives. The paper's DocRED
// figures are on the blind test set, and ours on dev.
local docred = import 'docred.jsonnet';
local figer = import 'figer.jsonnet';
local table = import 'table.libsonnet';
local wikihop = import 'wikihop.jsonnet';

local rows = ['BERT', 'MLM only', 'ED only', 'RD cross-sentence', 'RD single-sentence', 'RD only', 'ERICA'];
local last(list) = list[std.length(list) - 1];
local scored(experiments, name, figures) =
  local experiment = last(experiments);
  experiment { columns: [table.column(name, last(experiment.columns).metric, rows, figures)] };

function(model_name, seed, paper) [
  scored(docred(model_name, seed, paper), 'DocRED Ign F1', [54.5, 54.6, 55.8, 54.7, 55.5, 55.6, 55.9]),
  scored(wikihop(model_name, seed, paper), 'masked WikiHop', [73.1, 73.3, 74.8, 72.8, 72.5, 72.7, 73.9]),
  scored(figer(model_name, seed, paper), 'FIGER micro F1', [72.7, 72.6, 73.8, 72.6, 73.5, 74.0, 74.7]),
]
