// A short stage of the thinned relation model. Wikipedia has made it miss unusual wordings.
(import '../lib/thin_reading.libsonnet')(
  start='runs/reading_6/model.tar.gz',
  passes={
    written_train: [1.51, 0.3],
    distilled_docred: [1, 0.12],
    distilled: [1.3, 0.1],
    redocred: [6.9, 0.5],
    knowledgenet: [6.2, 0.45],
  },
  lr=2e-4,
  encoder_lr=3e-4,
  seed=19,
)
