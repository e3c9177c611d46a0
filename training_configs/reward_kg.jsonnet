// RE-KG: is this a triple of the knowledge base?
local reward = import 'lib/reward.libsonnet';

reward('kg', epochs=5, batch_size=512) + {
  // The false triples that it will meet are harder than the sampled ones.
  model+: { false_weight: 3, id_dropout: 0.03 },
}
