// The paper's fine-tuning: all of the encoder, a full bilinear layer, and the entities given.
local relations = import 'relations.libsonnet';

function(model_name, fraction=1.0, seed=13)
  relations(
    encoder={ model_name: model_name },
    train='data/docred/train.json',
    dev='data/docred/dev.json',
    fraction=fraction,
    seed=seed,
    batch_size=if fraction < 0.05 then 10 else 32,
    epochs=if fraction < 1 then 400 else 200,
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
      callbacks+: [{ type: 'should_validate_callback', validation_interval: if fraction < 1 then 20 else 5 }],
    },
  }
