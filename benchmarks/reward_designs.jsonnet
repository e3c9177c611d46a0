// The tunings that reward_tuning.py compares.
local tune = import '../training_configs/lib/coref_tuning.libsonnet';
local rewards = import 'rewards.jsonnet';

{
  paper: import '../training_configs/coref_rl_paper.jsonnet',
  triples: tune(rewards['encoded triples'], { type: 'link_credit', kl_weight: 2 }),
  facts: tune(rewards['known facts'], { type: 'link_credit', kl_weight: 0.25 }),
  identity: tune(rewards.identity, { type: 'link_credit', kl_weight: 0.25 }, lr=4e-4),
  default: import '../training_configs/coref_rl.jsonnet',
}
