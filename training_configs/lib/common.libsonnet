// Parts that every experiment shares.
{
  minilm: 'sentence-transformers/all-MiniLM-L6-v2',
  bert: 'google-bert/bert-base-uncased',
  roberta: 'FacebookAI/roberta-base',

  // Settings for a laptop. Dropout inside the transformer costs a CPU a fifth of each step.
  encoder(model_name, adapter_rank=64): {
    model_name: model_name,
    adapter_rank: adapter_rank,
    dropout: 0.0,
    attention_dropout: 0.0,
    bf16_training: true,
  },

  // A callback that holds the encoder near that of `archive`.
  imitation(archive, encoder, weight): {
    type: 'imitate_encoder',
    encoder: encoder { pretrained_file: archive, reduced_precision: true },
    weight: weight,
  },

  // Batches of documents of about the same length.
  batches(size, field='documents'): {
    batch_sampler: { type: 'bucket', batch_size: size, sorting_keys: [field] },
  },

  // AdamW with a linear warm-up and decay. The archive gets its own copy of the encoder.
  run(epochs, lr, warmup_steps, metric, encoder_lr=lr, seed=13): {
    random_seed: seed,
    numpy_seed: seed,
    pytorch_seed: seed,
    include_in_archive: ['encoder'],
    trainer: {
      num_epochs: epochs,
      validation_metric: metric,
      optimizer: {
        type: 'fused_adamw',
        lr: lr,
        parameter_groups: [[['encoder\\.transformer\\.'], { lr: encoder_lr }]],
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: warmup_steps },
      grad_norm: 1.0,
      run_confidence_checks: false,
      callbacks: [{ type: 'store_encoder' }],
    },
  },
}
