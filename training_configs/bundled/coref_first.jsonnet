// Towards the bundled resolver: from coref.jsonnet's model, on news, Wikipedia and contrasts.
local stage = import '../lib/coref_mixture.libsonnet';

stage(
  start='runs/coref/model.tar.gz',
  passes={ gum: 0.8, litbank: 0.4, gap: 0.7, wikipedia: 0.4, news: 0.35, winobias: 0.4, written: 0.35 },
  lr=9e-4,
)
