// The base resolver. It learns most from the labels.
local base = import '../lib/base.libsonnet';

(import '../lib/coref_mixture.libsonnet')(
  start='runs/coref_base_1/model.tar.gz',
  passes={ gum: 0.55, gum_spoken: 0.2, litbank: 0.22, gap: 0.6, wikipedia: 0.04, news: 0.06, winobias: 0.4, written: 0.05 },
  done={ gum: 0.55, gum_spoken: 0.15, litbank: 0.25, gap: 0.4, wikipedia: 0.04, news: 0.06, winobias: 0.3, written: 0.04 },
  lr=0,
  seed=14,
) + base.stage(imitation_weight=0.4, lr=6e-4, heads_lr=2e-4) + {
  model+: { partner+: { share: 0.7 } },
}
