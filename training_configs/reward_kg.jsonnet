// RE-KG: is this a triple of the knowledge base?
local reward = import 'lib/reward.libsonnet';

reward('kg', epochs=5, batch_size=512)
