// Add this to a run of relations.libsonnet for all of the bundled model's heads.
(import 'reading_head.libsonnet') + {
  model+: {
    type: 'schema',
    mention_finder+: { threshold: -2.0 },
    pruner+: { threshold: 0.06 },
    named: { mentions: { type: 'text' }, pairs: { type: 'text' } },
  },
}
