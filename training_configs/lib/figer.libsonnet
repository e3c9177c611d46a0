// Entity typing. Every tenth sentence of the training file is the dev set.
local task = import 'task.libsonnet';

function(model_name, seed=13, paper=false)
  local file = if paper then 'data/figer/train.json' else 'data/figer/train_sample.json';
  local settings = if paper then task.paper(model_name, 3, 256, 3e-5) else task.laptop(model_name, 8, 16, 20, lr=1e-2);
  local model = { type: 'entity_typing', pooler: { type: 'mean' } };
  task.run({ type: 'figer' }, model, 'micro_f1', file + '#train', file + '#dev', settings, seed=seed)
  + task.tested_on('data/figer/exp.label')
