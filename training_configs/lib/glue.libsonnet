// One GLUE task. MNLI's mismatched dev file is scored as its test file.
local task = import 'task.libsonnet';

// The folder, the model's metric, and the score that chooses the epoch.
local tasks = {
  cola: ['CoLA', 'glue_binary', 'matthews'],
  sst2: ['SST-2', 'label_accuracy', 'accuracy'],
  mrpc: ['MRPC', 'glue_binary', 'f1'],
  stsb: ['STS-B', 'glue_correlations', 'spearman'],
  qqp: ['QQP', 'glue_binary', 'f1'],
  mnli: ['MNLI', 'label_accuracy', 'accuracy'],
  qnli: ['QNLI', 'label_accuracy', 'accuracy'],
  rte: ['RTE', 'label_accuracy', 'accuracy'],
  wnli: ['WNLI', 'label_accuracy', 'accuracy'],
};

function(name, model_name, seed=13, paper=false)
  local folder = (if paper then 'data/glue/' else 'data/glue_sample/') + tasks[name][0];
  local dev = folder + if name == 'mnli' then '/dev_matched.tsv' else '/dev.tsv';
  local settings = if paper then task.paper(model_name, 3, 32, 2e-5) else task.laptop(model_name, 3, 32, 20);
  local model = { type: if name == 'stsb' then 'glue_regressor' else 'glue_classifier', metric: { type: tasks[name][1] } };
  task.run({ type: 'glue', task: name }, model, tasks[name][2], folder + '/train.tsv', dev, settings, seed=seed)
  + if name == 'mnli' then task.tested_on(folder + '/dev_mismatched.tsv') else {}
