// Wiki80 on the encoder of the base size. It starts plain: the bundled adapters have seen FewRel.
local base = import 'lib/base.libsonnet';
local common = import 'lib/common.libsonnet';

(import 'wiki80.jsonnet') + {
  model+: {
    encoder: base.encoder { adapter_layers: 8 },
    marker_words: ['@', '#'],
    context: true,
    hidden_dim: 1024,
    dropout: 0.4,
    label_smoothing: 0.2,
  },
  data_loader: common.batches(16, 'examples'),
  trainer+: {
    num_epochs: 3,
    optimizer+: { lr: 4e-4, parameter_groups: [[['encoder\\.transformer\\.'], { lr: 6e-4 }]] },
  },
}
