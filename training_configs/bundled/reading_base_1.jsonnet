// The base relation model's first stage, from the small model before thinning. It learns most from imitation.
local base = import '../lib/base.libsonnet';

(import '../lib/reading.libsonnet')(
  start='erica_plugins/pretrained/relations-whole.tar.gz',
  passes={
    written_train: [0, 0.08],
    docred: [0.65, 0.25],
    redocred: [0, 0.8],
    knowledgenet: [0, 0.7],
    fewrel: [0.15, 0.1],
    tne_news: [0, 0.15],
  },
  lr=0,
  encoder_lr=0,
) + base.stage(imitation_weight=8, lr=1e-3, heads_lr=1e-4, first=true) + {
  trainer+: { num_gradient_accumulation_steps: 2 },
}
