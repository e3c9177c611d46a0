// ERICA's table 5, on dev. Its caption calls CoLA's figure accuracy; ours is GLUE's, Matthews.
local glue = import '../training_configs/lib/glue.libsonnet';
local table = import 'table.libsonnet';

local rows = ['BERT', 'ERICA (BERT)', 'RoBERTa', 'ERICA (RoBERTa)'];
local dev(name, metric, figures) = table.column(name, 'best_validation_' + metric, rows, figures);
local columns = {
  mnli: [dev('MNLI-m', 'accuracy', [84.0, 84.5, 87.5, 87.5]), table.column('MNLI-mm', 'test_accuracy', rows, [84.4, 84.7, 87.3, 87.5])],
  qqp: [dev('QQP', 'f1', [88.9, 88.3, 91.9, 91.6])],
  qnli: [dev('QNLI', 'accuracy', [90.6, 90.7, 92.8, 92.6])],
  sst2: [dev('SST-2', 'accuracy', [92.4, 92.8, 94.8, 95.0])],
  cola: [dev('CoLA', 'matthews', [57.2, 57.9, 63.6, 63.5])],
  stsb: [dev('STS-B', 'spearman', [89.7, 89.5, 91.2, 90.7])],
  mrpc: [dev('MRPC', 'f1', [89.4, 89.5, 90.2, 91.5])],
  rte: [dev('RTE', 'accuracy', [70.1, 69.6, 78.7, 78.5])],
};

function(model_name, seed, paper) [
  table.experiment(name, 1, glue(name, model_name, seed, paper), columns[name])
  for name in ['mnli', 'qqp', 'qnli', 'sst2', 'cola', 'stsb', 'mrpc', 'rte']
]
