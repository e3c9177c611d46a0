// The same text and steps with no contrastive objective (the paper's Table 6).
local erica = import '../erica_pretrain.jsonnet';
local mlm = erica.model.objectives[2];

erica { model+: { objectives: [mlm] } }
