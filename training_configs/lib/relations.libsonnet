// Document-level relations with ERICA's head: mean-pooled entities and a bilinear layer.
local common = import 'common.libsonnet';

function(encoder, train, dev, epochs, fraction=1.0, seed=13, batch_size=4,
         lr=1e-3, encoder_lr=lr, warmup_steps=100)
  common.run(epochs, lr, warmup_steps, '+f1', encoder_lr, seed) {
    train_data_path: train,
    validation_data_path: dev,
    dataset_reader: { type: 'docred', fraction: fraction, seed: seed },
    validation_dataset_reader: { type: 'docred' },
    datasets_for_vocab_creation: ['train'],
    data_loader: common.batches(batch_size),
    validation_data_loader: { batch_size: 8 },
    model: {
      type: 'docred',
      encoder: encoder,
      pooler: { type: 'mean' },
      classifier: { type: 'bilinear', projection_dim: 128, dropout: 0.1 },
      loss: { type: 'binary_cross_entropy', positive_weight: 2.0 },
    },
    trainer+: { callbacks+: [{ type: 'tune_threshold' }] },
  }
