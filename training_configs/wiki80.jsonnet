// Wiki80, on a laptop. It starts from the bundled model's adapters, which have learned from DocRED.
local common = import 'lib/common.libsonnet';
local relations = import 'lib/sentence_relations.libsonnet';

relations.wiki80(common.minilm, fraction=0.1) + {
  model+: {
    encoder+: { adapter_rank: 64, pretrained_file: 'pretrained:relations' },
    context: true,
    label_smoothing: 0.1,
  },
  trainer+: { num_epochs: 3 },
}
