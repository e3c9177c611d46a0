// ERICA's table 2. Its figures are on test files; without --paper, Wiki80 is scored on dev.
local relations = import '../training_configs/lib/sentence_relations.libsonnet';
local table = import 'table.libsonnet';

local figures = {
  tacred: [[36.0, 35.7, 37.1, 36.5, 26.3, 40.0], [58.5, 58.8, 60.6, 59.7, 61.2, 61.9], [68.1, 68.2, 68.1, 68.5, 69.7, 69.8]],
  semeval: [[43.6, 44.2, 40.3, 47.9, 46.0, 46.3], [79.3, 79.2, 80.0, 80.1, 80.3, 80.4], [88.1, 88.2, 88.5, 88.0, 88.8, 89.2]],
  wiki80: [[60.8, 61.8, 66.3, 72.0, 60.8, 67.2], [85.0, 85.9, 89.0, 86.7, 85.8, 87.3], [91.3, 91.5, 92.4, 91.6, 91.3, 91.7]],
};

function(model_name, seed, paper)
  local metrics = { tacred: 'test_f1', semeval: 'test_macro_f1', wiki80: if paper then 'test_accuracy' else 'validation_accuracy' };
  [
    local fraction = table.partitions[size];
    local config = relations[name](model_name, fraction, seed, paper);
    local column = table.column(name + ' ' + table.percent(fraction), metrics[name], table.encoders, figures[name][size]);
    table.experiment(name, fraction, config, [column])
    for name in ['tacred', 'semeval', 'wiki80']
    for size in [0, 1, 2]
  ]
