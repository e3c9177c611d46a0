// What the smaller tasks share. `settings` is one of `laptop` and `paper`, below.
local common = import 'common.libsonnet';

{
  run(reader, model, metric, train, dev, settings, fraction=1.0, seed=13)::
    common.run(settings.epochs, settings.lr, settings.warmup_steps, '+' + metric, settings.encoder_lr, seed) {
      train_data_path: train,
      validation_data_path: dev,
      dataset_reader: reader { fraction: fraction, seed: seed },
      validation_dataset_reader: reader,
      datasets_for_vocab_creation: ['train'],
      data_loader: common.batches(settings.batch_size, 'examples'),
      validation_data_loader: { batch_size: 8 * settings.batch_size },
      model: { encoder: settings.encoder } + model,
    },

  laptop(model_name, epochs, batch_size, warmup_steps, lr=2e-3, encoder_lr=1e-3):: {
    encoder: common.encoder(model_name, adapter_rank=32),
    epochs: epochs,
    batch_size: batch_size,
    warmup_steps: warmup_steps,
    lr: lr,
    encoder_lr: encoder_lr,
  },

  // All the transformer's weights train.
  paper(model_name, epochs, batch_size, lr, warmup_steps=0)::
    $.laptop(model_name, epochs, batch_size, warmup_steps, lr, lr) { encoder: { model_name: model_name } },

  // Add this to score a test file after training.
  tested_on(path):: { test_data_path: path, evaluate_on_test: true },

  // Add this where validation would cost more than training: only the last epoch is scored.
  validated_last: {
    trainer+: {
      local last = self.num_epochs - 1,
      callbacks+: [{ type: 'should_validate_callback', validation_start: last }],
    },
  },
}
