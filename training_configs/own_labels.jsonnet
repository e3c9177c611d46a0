// Your own entity types and relations, from a few dozen documents. With thousands, use 4 epochs.
// It starts from the bundled model's encoder, which already knows entities and relations.
local common = import 'lib/common.libsonnet';
local relations = import 'lib/relations.libsonnet';

relations(
  encoder=common.encoder(common.minilm) { pretrained_file: 'pretrained:relations' },
  train='examples/tutorial/train.jsonl',
  dev='examples/tutorial/dev',
  epochs=15,
  batch_size=2,
  lr=3e-3,
  encoder_lr=5e-4,
  warmup_steps=10,
) + (import 'lib/strong_head.libsonnet') + {
  // A few documents are too little to learn which pairs are safe to skip.
  model+: { pruner: null },
  // The model that does best on raw text is kept.
  trainer+: { validation_metric: ['+f1', '+end_to_end_f1'] },
}
