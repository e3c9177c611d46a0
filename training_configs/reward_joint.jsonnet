// RE-Joint: does Wikipedia's text say this of two entities of the knowledge base?
local reward = import 'lib/reward.libsonnet';

reward('joint', epochs=12, batch_size=64)
