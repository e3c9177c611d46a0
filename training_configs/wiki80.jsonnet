// Wiki80, on a laptop. MiniLM's last layers serve sentence similarity, and blur an entity's type.
local common = import 'lib/common.libsonnet';
local relations = import 'lib/sentence_relations.libsonnet';

relations.wiki80(common.minilm, fraction=0.1) + {
  model+: {
    encoder+: { layers: 4, adapter_rank: 0, dropout: 0.1 },
    context: true,
    word_dropout: 0.15,
    dropout: 0.3,
    label_smoothing: 0.1,
  },
  trainer+: {
    num_epochs: 7,
    no_grad: ['word_embeddings'],
    optimizer+: { lr: 1.5e-3, parameter_groups: [[['encoder\\.transformer\\.'], { lr: 2e-4 }]] },
  },
}
