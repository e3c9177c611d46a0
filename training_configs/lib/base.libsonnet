// Turns a stage of a small bundled model into one of the base size, whose partner the small one is.
local common = import 'common.libsonnet';

{
  // RoBERTa's last two layers serve its masked words, and would only cost time.
  encoder: common.encoder(common.roberta, adapter_rank=32) {
    layers: 10,
    adapter_layers: 4,
    reduced_precision: true,
  },

  // `first` starts from the small model's archive. A stage that is not `last` is not validated.
  stage(imitation_weight, lr, heads_lr, first=false, last=false):: {
    local small = super.model.encoder,
    include_in_archive: ['encoder', 'partner'],
    model+: {
      encoder: $.encoder,
      partner: { encoder: small { reduced_precision:: null }, imitation_weight: imitation_weight },
    },
    trainer+: {
      optimizer+: {
        lr: heads_lr,
        parameter_groups: [[['^encoder\\.'], { lr: lr }], [['projection\\.linear'], { lr: lr / 8 }]],
      },
      checkpointer: { save_every_num_seconds: 300 },
      callbacks: (if last then super.callbacks else [{ type: 'store_encoder' }])
                 + if first then [{ type: 'fit_projection' }] else [],
    },
  } + if last then {} else { validation_data_path:: null },
}
