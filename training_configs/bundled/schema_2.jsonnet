// A short stage, which adds verbs with two objects.
local schema = import '../lib/schema.libsonnet';

schema.stage(
  start='runs/schema_1/model.tar.gz',
  passes={ [name]: 0.3 for name in schema.sets } + { goods: 2 },
  epochs=1,
  lr=2.5e-4,
  warmup_steps=30,
)
