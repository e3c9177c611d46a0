// The second stage has more of the written contrasts, which the first had not yet learned.
(import '../lib/reading.libsonnet')(
  start='runs/reading_1/model.tar.gz',
  passes={
    written_train: [0, 0.55],
    docred: [0.25, 0.2],
    redocred: [0.8, 0.9],
    knowledgenet: [1.2, 1.1],
    core: [0.4, 0.3],
    tne_news: [0.6, 0.5],
    uner: [0.25, 0.1],
    fewnerd: [0.2, 0.25],
  },
  lr=1.5e-3,
  encoder_lr=1e-3,
  seed=14,
)
