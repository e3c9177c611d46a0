// The bundled resolver: goes on from coref_second.jsonnet, mostly on fully labelled text.
local stage = import '../lib/coref_mixture.libsonnet';

stage(
  start='runs/coref_second/model.tar.gz',
  passes={ gum: 0.25, gum_spoken: 0.7, litbank: 0.13, gap: 0.12, wikipedia: 0.03, news: 0.04, written: 0.05 },
  done={ gum: 1.35, gum_spoken: 1.3, litbank: 0.85, gap: 1.65, wikipedia: 0.57, news: 0.5, written: 0.2 },
  lr=3e-4,
)
