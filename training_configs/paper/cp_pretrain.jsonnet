// CP on ERICA's corpus, with ERICA's steps and batch size.
local pretraining = import '../lib/pretraining.libsonnet';
local erica = import 'erica_pretrain.jsonnet';

erica { model+: { objectives: [pretraining.mlm], chunk_size: 64 } } + pretraining.cp
