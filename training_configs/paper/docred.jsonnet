// The paper's fine-tuning: all of BERT, a full bilinear layer, and the entities given.
local relations = import '../lib/relations.libsonnet';
local partitions = {
  '1%': { fraction: 0.01, batch_size: 10, epochs: 400, validate_every: 20 },
  '10%': { fraction: 0.1, batch_size: 32, epochs: 400, validate_every: 20 },
  '100%': { fraction: 1.0, batch_size: 32, epochs: 200, validate_every: 5 },
};
local partition = partitions['100%'];

relations(
  encoder={ model_name: 'google-bert/bert-base-uncased' },
  train='data/docred/train.json',
  dev='data/docred/dev.json',
  fraction=partition.fraction,
  batch_size=partition.batch_size,
  epochs=partition.epochs,
  lr=4e-5,
  warmup_steps=0,
) + {
  model+: {
    classifier: { type: 'bilinear' },
    loss: { type: 'binary_cross_entropy' },
    entity_loss_weight: 0,
    max_distance: 512,
  },
  trainer+: {
    callbacks+: [{ type: 'should_validate_callback', validation_interval: partition.validate_every }],
  },
}
