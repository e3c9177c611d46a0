// Without RD (the paper's Table 6).
local erica = import '../erica_pretrain.jsonnet';
local ed = erica.model.objectives[0];
local mlm = erica.model.objectives[2];

erica { model+: { objectives: [ed, mlm] } }
