// A resolver on a laptop, and the first stage of the bundled one.
local common = import 'lib/common.libsonnet';
local coref = import 'lib/coref.libsonnet';
local data = import 'lib/coref_data.libsonnet';

coref(
  encoder=common.encoder(common.minilm) { window: 256, overlap: 48 },
  train=data('train'),
  dev=data('dev'),
  epochs=14,
  lr=1e-3,
  encoder_lr=1.2e-3,
) + {
  model+: { word_dropout: 0.05 },
}
