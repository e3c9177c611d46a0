// RE-Text: does Wikipedia's text say this?
local reward = import 'lib/reward.libsonnet';

reward('text', epochs=6, batch_size=256)
