// Fine-tuning on a few documents of Re-DocRED, with the entities given, as the paper does.
local common = import 'common.libsonnet';
local relations = import 'relations.libsonnet';

function(model_name, fraction, seed)
  local epochs = if fraction < 0.05 then 25 else 12;
  relations(
    encoder=common.encoder(model_name, adapter_rank=16),
    train='data/redocred/train.json',
    dev='data/redocred/dev.json',
    fraction=fraction,
    seed=seed,
    epochs=epochs,
    batch_size=2,
    lr=3e-3,
    encoder_lr=1e-3,
    warmup_steps=10,
  ) + {
    model+: { entity_loss_weight: 0 },
    trainer+: {
      checkpointer: null,
      callbacks+: [{ type: 'should_validate_callback', validation_start: epochs - 1 }],
    },
  }
