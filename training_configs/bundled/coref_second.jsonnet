// The bundled resolver: goes on from coref_first.jsonnet, with more of GAP, GUM and LitBank.
local stage = import '../lib/coref_mixture.libsonnet';

stage(
  start='runs/coref_first/model.tar.gz',
  passes={ gum: 0.55, gum_spoken: 1.3, litbank: 0.85, gap: 0.95, wikipedia: 0.17, news: 0.15, winobias: 0.2, written: 0.2 },
  done={ gum: 0.8, gap: 0.7, wikipedia: 0.4, news: 0.35, winobias: 0.4 },
  lr=7e-4,
)
