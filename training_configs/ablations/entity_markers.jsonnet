// Random marker pairs in place of mean pooling (the paper's Table 8). The markers' embeddings
// are new, so the whole encoder trains. Fine-tune with the same pooler and marker_pairs.
local erica = import '../erica_pretrain.jsonnet';

erica {
  model+: { pooler: { type: 'markers' }, encoder+: { marker_pairs: 100, adapter_rank: 0 } },
  trainer+: { optimizer+: { parameter_groups: [[['encoder\\.transformer\\.'], { lr: 1e-4 }]] } },
}
