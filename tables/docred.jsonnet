// ERICA's table 1, on dev. Without --paper it trains on our 400 documents of Re-DocRED.
local docred = import '../training_configs/lib/docred_paper.libsonnet';
local low_resource = import '../training_configs/lib/low_resource.libsonnet';
local table = import 'table.libsonnet';

local f1 = [[30.3, 28.7, 30.9, 37.4, 35.9, 39.9], [47.4, 46.5, 45.8, 51.2, 48.1, 50.8], [57.3, 57.0, 56.0, 58.8, 57.8, 58.6]];
local ign_f1 = [[28.8, 27.2, 29.3, 35.6, 34.2, 37.9], [45.5, 44.6, 43.8, 49.0, 46.1, 48.9], [55.1, 54.6, 53.7, 56.7, 55.5, 56.3]];

function(model_name, seed, paper) [
  local fraction = table.partitions[size];
  table.experiment('docred', fraction, (if paper then docred else low_resource)(model_name, fraction, seed), [
    table.column(table.percent(fraction) + ' F1', 'best_validation_f1', table.encoders, f1[size]),
    table.column(table.percent(fraction) + ' Ign F1', 'best_validation_ign_f1', table.encoders, ign_f1[size]),
  ])
  for size in [0, 1, 2]
]
