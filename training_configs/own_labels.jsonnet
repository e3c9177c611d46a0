// Your own entity types and relations, from a few dozen documents.
// It tunes the bundled model's heads for named labels, and leaves what else that knows alone.
// With thousands of documents, set model.train_encoder, and use 4 epochs.
local common = import 'lib/common.libsonnet';
local relations = import 'lib/relations.libsonnet';

relations(
  encoder=common.encoder(common.minilm) { pretrained_file: 'pretrained:relations-whole', reduced_precision: true },
  train='examples/tutorial/train.jsonl',
  dev='examples/tutorial/dev',
  epochs=15,
  batch_size=2,
  lr=1e-3,
  encoder_lr=5e-4,
  warmup_steps=10,
) + (import 'lib/schema_head.libsonnet') + {
  vocabulary: { type: 'extend_archive', archive: 'pretrained:relations-whole' },
  // Joined documents teach that entities far apart are seldom related.
  dataset_reader+: { type: 'own_labels', copies: [{ type: 'join_documents', share: 1.0, most: 6 }] },
  // With true, the output has the bundled types and relations beside yours.
  model+: { keep_known: false, named+: { mentions+: { threshold: 0.0 } } },
  // The model that does best on raw text is kept.
  trainer+: { validation_metric: ['+f1', '+end_to_end_f1'] },
}
