// Heads for named labels, on the frozen model of reading_4.jsonnet.
local schema = import '../lib/schema.libsonnet';

schema.stage(
  start='runs/reading_4/model.tar.gz',
  passes={ [name]: 1 for name in schema.sets },
  epochs=5,
  lr=1.5e-3,
  warmup_steps=100,
) + {
  // The last epoch is kept. The next stage calibrates.
  validation_data_path:: null,
}
