// A reward model. All share one vocabulary and one seed, so that their weights can be averaged.
function(set, epochs, batch_size, data='data/rewards', vectors='data/entity_vectors', graph_dim=64, seed=13) {
  random_seed: seed,
  numpy_seed: seed,
  pytorch_seed: seed,
  train_data_path: '%s/%s/train.jsonl' % [data, set],
  validation_data_path: '%s/%s/dev.jsonl' % [data, set],
  dataset_reader: { type: 'reward_examples' },
  vocabulary: { type: 'from_files', directory: data + '/vocabulary' },
  datasets_for_vocab_creation: [],
  data_loader: { batch_size: batch_size, shuffle: true },
  model: { type: 'universal_schema', pretrained_file: vectors, graph_dim: graph_dim },
  trainer: {
    num_epochs: epochs,
    patience: 2,
    validation_metric: '+f1',
    optimizer: { type: 'fused_adamw', lr: 2e-3 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 20 },
    run_confidence_checks: false,
  },
}
