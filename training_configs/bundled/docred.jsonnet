// The bundled model's first stage: from ERICA's adapters, on DocRED completed by a teacher.
local common = import '../lib/common.libsonnet';
local relations = import '../lib/relations.libsonnet';

relations(
  encoder=common.encoder(common.minilm) { pretrained_file: 'runs/erica/model.tar.gz' },
  train='data/docred/relabelled.jsonl',
  dev='data/redocred/dev.json',
  epochs=2,
  lr=2e-3,
  encoder_lr=1e-3,
) + (import '../lib/strong_head.libsonnet') + {
  // The teacher's scores already count positives twice.
  model+: { soft_labels: true, loss+: { positive_weight: 1.0 } },
}
