// The bundled model: goes on from bundled/docred.jsonnet, on Re-DocRED's fuller labels.
local common = import '../lib/common.libsonnet';
local relations = import '../lib/relations.libsonnet';
local start = 'runs/bundled_docred/model.tar.gz';

relations(
  encoder=common.encoder(common.minilm) { reduced_precision: true },
  train='data/redocred/train.json',
  dev='data/redocred/dev.json',
  epochs=3,
  lr=7e-4,
  encoder_lr=4e-4,
  warmup_steps=30,
) + (import '../lib/strong_head.libsonnet') + {
  vocabulary: { type: 'from_files', directory: start },
  model+: { pretrained_file: start },
}
