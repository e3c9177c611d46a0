// The paper's way: sampled links share one reward, from the triples of the rewritten document.
local tune = import 'lib/coref_tuning.libsonnet';

tune(
  reward={ type: 'world_knowledge', archive: 'runs/reward_text/model.tar.gz', offset: 0.5, zero_pronouns: true },
  policy={ greedy_baseline: true },
  lr=3e-5,
)
