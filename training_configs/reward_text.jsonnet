// RE-Text: does Wikipedia's text say this?
local reward = import 'lib/reward.libsonnet';

reward('text', epochs=4, batch_size=512)
