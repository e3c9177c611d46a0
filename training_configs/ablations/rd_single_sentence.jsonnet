// RD on pairs that share a sentence, without ED (the paper's Table 6).
local erica = import '../erica_pretrain.jsonnet';
local rd = erica.model.objectives[1];
local mlm = erica.model.objectives[2];

erica { model+: { objectives: [rd { pairs: 'single_sentence' }, mlm] } }
