// Tunes the bundled resolver on unlabelled text, with a reward for each link.
local tune = import 'lib/coref_tuning.libsonnet';

tune(
  reward={ type: 'implied_identity', encoder: import 'lib/phrase_encoder.libsonnet' },
  policy={ type: 'link_credit', kl_weight: 0.5 },
)
