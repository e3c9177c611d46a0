// A short stage of the bundled relation model, with the settings that it predicts with.
(import '../lib/reading.libsonnet')(
  start='runs/reading_3/model.tar.gz',
  passes={
    written_train: [0.85, 0.22],
    redocred: [3.0, 0.7],
    knowledgenet: [3.5, 0.6],
    tne_news: [1.7, 0.15],
  },
  lr=3e-4,
  encoder_lr=2.5e-4,
  seed=16,
) + {
  model+: { mention_finder+: { threshold: -2.0 } },
  // The best F1 lies lower, where short texts get more triples that they do not state.
  trainer+: { callbacks: [{ type: 'store_encoder' }, { type: 'tune_threshold', on_raw_text: true, at_least: 0.4 }] },
}
