// An upper bound, not in the paper: DocRED's own labels in place of distant supervision.
local erica = import '../erica_pretrain.jsonnet';

erica { train_data_path: 'data/docred/train.json', dataset_reader: { type: 'docred' } }
