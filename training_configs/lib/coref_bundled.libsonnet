// The settings that the bundled resolver has beyond those of coref.jsonnet's model.
{
  cues: true,
  entity_types: ['PER', 'ORG', 'LOC', 'TIME', 'MISC'],
  mention_proposer: { spans_per_word: 0.4, lowest_score: -5 },
  pronoun_loss_weight: 2,
}
