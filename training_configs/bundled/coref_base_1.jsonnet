// The base resolver's first stage, from the small one.
local base = import '../lib/base.libsonnet';

(import '../lib/coref_mixture.libsonnet')(
  start='erica_plugins/pretrained/coref.tar.gz',
  passes={ gum: 0.55, gum_spoken: 0.15, litbank: 0.25, gap: 0.4, wikipedia: 0.04, news: 0.06, winobias: 0.3, written: 0.04 },
  lr=0,
) + base.stage(imitation_weight=1.5, lr=8e-4, heads_lr=1e-4, first=true)
