// The settings that the bundled resolver has beyond those of coref.jsonnet's model.
{
  cues: true,
  entity_types: ['PER', 'ORG', 'LOC', 'TIME', 'MISC'],
  mention_proposer: { spans_per_word: 0.4, lowest_score: -5 },
  pronoun_loss_weight: 2,
  decoder: {
    link_threshold: -0.3,
    mention_threshold: 0.3,
    kind_thresholds: { indefinite: 0.5, other: 0.5 },
    name_bonus: 1,
  },
  // Fitted on dev data, as benchmarks/coref_calibration.py does.
  calibration: { pronoun: [0.7, 0.09], name: [0.27, 0.71], description: [0.77, 0] },
}
