// Not in the paper: the bundled model's head, with one part changed at a time. To be quick, only
// the head trains, on Re-DocRED with the entities given, over a frozen encoder in int8.
local common = import '../training_configs/lib/common.libsonnet';
local relations = import '../training_configs/lib/relations.libsonnet';
local strong = import '../training_configs/lib/strong_head.libsonnet';
local task = import '../training_configs/lib/task.libsonnet';
local table = import 'table.libsonnet';

local without(types) = { pair_features: [f for f in super.pair_features if !std.member(types, f.type)] };
local changes = [
  ['all', strong],
  ['mean_pooling', strong { model+: { pooler: { type: 'mean' } } }],
  ['no_context', strong { model+: without(['context']) { evidence: null } }],
  ['no_types_or_distance', strong { model+: without(['entity_types', 'distance']) }],
  ['adaptive_threshold', strong { model+: { loss: { type: 'adaptive_threshold' } } }],
  ['erica_head', {}],
];

function(model_name, seed, paper) [
  local config = relations(
    encoder={ model_name: model_name, frozen: true, reduced_precision: true },
    train='data/redocred/train.json',
    dev='data/redocred/dev.json',
    seed=seed,
    epochs=2,
    batch_size=2,
    lr=5e-3,
    warmup_steps=20,
  ) + change[1] + task.validated_last + { model+: { entity_loss_weight: 0 } };
  table.experiment(change[0], 1, config, [table.column(change[0], 'validation_f1', [], [])])
  for change in changes
]
