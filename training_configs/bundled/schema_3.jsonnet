// The bundled relation model. The heads for named labels learn to read the thinned encoder.
local schema = import '../lib/schema.libsonnet';

schema.stage(
  start='runs/reading_7/lent.tar.gz',
  passes={ [name]: 1 for name in schema.sets if name != 'tne_news' } + { goods: 2, distilled: 1 },
  epochs=1,
  lr=1e-4,
  warmup_steps=30,
)
