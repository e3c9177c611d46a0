// The base relation model. It learns most from the labels, with the settings that it predicts with.
local base = import '../lib/base.libsonnet';

(import '../lib/reading.libsonnet')(
  start='runs/reading_base_1/model.tar.gz',
  passes={
    written_train: [0.08, 0.13],
    docred: [0.9, 0.27],
    redocred: [0.8, 1.4],
    knowledgenet: [0.7, 1.3],
    core: [0, 0.2],
    tne_news: [0.15, 0.25],
    fewnerd: [0.8, 0.1],
  },
  lr=0,
  encoder_lr=0,
  seed=14,
) + {
  model+: { mention_finder+: { threshold: -2.0 }, pruner+: { threshold: 0.06 } },
  trainer+: {
    num_gradient_accumulation_steps: 2,
    callbacks: [{ type: 'store_encoder' }, { type: 'tune_threshold', on_raw_text: true, at_least: 0.4 }],
  },
} + base.stage(imitation_weight=3, lr=8e-4, heads_lr=2e-4, last=true) + {
  model+: { partner+: { share: 0.55 } },
}
