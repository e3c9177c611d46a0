// Goes on from a run of docred.jsonnet, on Re-DocRED's fuller labels.
local common = import 'lib/common.libsonnet';
local relations = import 'lib/relations.libsonnet';
local start = 'runs/docred/model.tar.gz';

relations(
  encoder=common.encoder(common.minilm),
  train='data/redocred/train.json',
  dev='data/redocred/dev.json',
  epochs=6,
  lr=5e-4,
  warmup_steps=30,
) + {
  vocabulary: { type: 'from_files', directory: start },
  model+: { pretrained_file: start },
}
