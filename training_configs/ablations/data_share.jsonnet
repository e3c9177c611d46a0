// A share of the corpus (the paper's Figure 4).
local erica = import '../erica_pretrain.jsonnet';

erica { dataset_reader+: { fraction: 0.3 } }
