// Entities blanked as MTB and CP do (the paper's section 3.4).
local erica = import '../erica_pretrain.jsonnet';

erica { model+: { entity_mask_rate: 0.7 } }
