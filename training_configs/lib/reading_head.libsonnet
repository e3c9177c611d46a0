// Add this to a run of relations.libsonnet for the bundled model's head.
(import 'strong_head.libsonnet') + {
  model+: {
    passages: { type: 'paragraphs', min_words: 100 },
    mention_finder: { word_shapes: true },
    pair_features+: [{ type: 'meetings' }],
    signatures: { type: 'counted' },
    found_share: 0.3,
    reads_references: true,
  },
}
