// WikiHop. `recompute` keeps memory small however long the supports are.
local task = import 'task.libsonnet';

function(model_name, masked, fraction=1.0, seed=13, paper=false)
  local suffix = if masked then '.masked.json' else '.json';
  local settings = if paper then task.paper(model_name, 2, 8, 5e-5) else task.laptop(model_name, if masked then 14 else 4, 1, 5);
  local model = {
    type: 'wikihop',
    encoder+: { recompute: true, marker_pairs: if masked then 50 else 0 },
    pooler: { type: 'mean' },
    masked: masked,
  };
  task.run({ type: 'wikihop' }, model, 'accuracy', 'data/wikihop/train' + suffix, 'data/wikihop/dev' + suffix, settings, fraction, seed)
  + { validation_data_loader: { batch_size: 1 } }
