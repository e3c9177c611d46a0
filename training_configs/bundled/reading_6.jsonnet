// The thinned relation model learns Wikipedia again, from the base size's labels of DocRED.
(import '../lib/thin_reading.libsonnet')(
  start='runs/reading_5/model.tar.gz',
  passes={
    distilled_docred: [0, 1],
    distilled: [1, 0.3],
    written_train: [1.29, 0.22],
    redocred: [5.4, 1.5],
    knowledgenet: [5.4, 0.8],
    core: [0.3, 0.2],
  },
  lr=2.5e-4,
  encoder_lr=4e-4,
  seed=18,
)
