// The bundled relation model's first stage on the mixture, from the model of Wikipedia alone.
(import '../lib/reading.libsonnet')(
  start='data/reading/teachers/relations.tar.gz',
  passes={
    written_train: [0, 0.3],
    docred: [0, 0.25],
    redocred: [0, 0.8],
    knowledgenet: [0, 1.2],
    fewrel: [0, 0.15],
    core: [0, 0.4],
    tne_news: [0, 0.6],
    uner: [0, 0.25],
    fewnerd: [0, 0.2],
  },
  lr=1.5e-3,
  encoder_lr=8e-4,
)
