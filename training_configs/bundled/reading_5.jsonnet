// Thins the relation model, which learns from the base size's labels of news.
(import '../lib/thin_reading.libsonnet')(
  start='erica_plugins/pretrained/relations-whole.tar.gz',
  passes={
    distilled: [0, 1],
    written_train: [1.07, 0.22],
    redocred: [3.7, 1.7],
    knowledgenet: [4.1, 1.3],
    fewnerd: [0, 0.4],
    fewrel: [0, 0.2],
    core: [0, 0.3],
    uner: [0, 0.15],
  },
  lr=2e-4,
  encoder_lr=5e-4,
  seed=17,
  first_callbacks=[{ type: 'thin_encoder', heads: 8, neurons: 768 }],
)
