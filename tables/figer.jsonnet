// ERICA's table 3.
local figer = import '../training_configs/lib/figer.libsonnet';
local table = import 'table.libsonnet';

function(model_name, seed, paper) [
  table.experiment('figer', 1, figer(model_name, seed, paper), [
    table.column('macro F1', 'test_macro_f1', table.encoders, [75.50, 76.37, 76.27, 77.85, 79.24, 80.77]),
    table.column('micro F1', 'test_micro_f1', table.encoders, [72.68, 72.94, 72.48, 74.71, 76.38, 77.04]),
  ]),
]
