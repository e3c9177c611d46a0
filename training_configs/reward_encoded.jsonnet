// Is this the entity that the text says this of? The frozen encoder reads the triple and its context.
local common = import 'lib/common.libsonnet';

common.run(epochs=2, lr=1e-3, warmup_steps=20, metric='+auc') + {
  train_data_path: 'data/rewards/context/train.jsonl',
  validation_data_path: 'data/rewards/context/dev.jsonl',
  dataset_reader: { type: 'reward_examples' },
  vocabulary: { type: 'empty' },
  datasets_for_vocab_creation: [],
  data_loader: { batch_size: 512, shuffle: true },
  model: { type: 'encoded_triples', encoder: import 'lib/phrase_encoder.libsonnet' },
}
