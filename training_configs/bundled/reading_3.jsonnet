// The third stage is gentler, and leans to real text again.
(import '../lib/reading.libsonnet')(
  start='runs/reading_2/model.tar.gz',
  passes={
    written_train: [0.55, 0.3],
    docred: [0.45, 0.2],
    redocred: [1.7, 1.3],
    knowledgenet: [2.3, 1.2],
    core: [0.7, 0.3],
    tne_news: [1.1, 0.6],
    uner: [0.35, 0.15],
    fewnerd: [0.45, 0.35],
  },
  lr=7e-4,
  encoder_lr=5e-4,
  seed=15,
) + {
  model+: { mention_finder+: { threshold: -1.0 } },
}
