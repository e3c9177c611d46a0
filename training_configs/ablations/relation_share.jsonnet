// A share of the relations (the paper's Figure 5 has 0.3, 0.5 and 0.7).
local erica = import '../erica_pretrain.jsonnet';

erica { dataset_reader+: { relation_fraction: 0.5 } }
