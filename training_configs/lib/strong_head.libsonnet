// Add this to a run of relations.libsonnet for the bundled model's head, in place of ERICA's.
{
  model+: {
    pooler: { type: 'log_sum_exp' },
    pair_features: [{ type: 'context' }, { type: 'entity_types' }, { type: 'distance' }],
    classifier: { type: 'grouped_bilinear', hidden_dim: 256, group_size: 4, dropout: 0.1 },
    evidence: { type: 'attention' },
    pruner: { type: 'low_rank', threshold: 0.02 },
    calibration: { type: 'platt' },
  },
}
