// ERICA's table 4: accuracy on dev.
local wikihop = import '../training_configs/lib/wikihop.libsonnet';
local table = import 'table.libsonnet';

local figures = {
  wikihop: [[35.8, 36.6, 34.6, 46.5, 37.3, 47.4], [53.7, 51.7, 50.4, 57.8, 57.4, 58.8], [69.5, 68.4, 67.4, 69.7, 70.9, 71.2]],
  wikihop_masked: [[37.9, 36.2, 34.1, 40.2, 41.2, 46.8], [53.1, 50.9, 47.1, 58.1, 58.7, 63.4], [73.1, 71.7, 69.4, 73.9, 75.5, 76.6]],
};

function(model_name, seed, paper) [
  local fraction = table.partitions[size];
  local config = wikihop(model_name, name == 'wikihop_masked', fraction, seed, paper);
  local column = table.column(name + ' ' + table.percent(fraction), 'best_validation_accuracy', table.encoders, figures[name][size]);
  table.experiment(name, fraction, config, [column])
  for name in ['wikihop', 'wikihop_masked']
  for size in [0, 1, 2]
]
