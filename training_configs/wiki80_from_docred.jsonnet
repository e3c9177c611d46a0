// Wiki80 with a stronger head, from a run of bundled/redocred.jsonnet, which has seen no FewRel.
local common = import 'lib/common.libsonnet';
local relations = import 'lib/sentence_relations.libsonnet';

relations.wiki80(common.minilm, fraction=0.1) + {
  model+: {
    encoder+: { adapter_rank: 64, marker_pairs: 0, pretrained_file: 'runs/bundled/model.tar.gz' },
    markers: false,
    context: true,
    hidden_dim: 1024,
    dropout: 0.5,
    label_smoothing: 0.3,
  },
  data_loader: common.batches(32, 'examples'),
  trainer+: {
    num_epochs: 5,
    optimizer+: { lr: 5e-4, parameter_groups: [[['encoder\\.transformer\\.'], { lr: 1e-4 }]] },
  },
}
