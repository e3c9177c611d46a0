// The bundled relation model: heads for named labels, on the frozen model of reading_4.jsonnet.
local common = import '../lib/common.libsonnet';
local relations = import '../lib/relations.libsonnet';

local start = 'runs/reading_4/model.tar.gz';
local sets = [
  'fields', 'fields_swapped', 'fewrel', 'tekgen', 'core', 'semeval', 'fewnerd', 'multiconer2',
  'bc5cdr', 'redocred', 'knowledgenet', 'written_train', 'tne_news',
];

relations(
  encoder=common.encoder(common.minilm) { reduced_precision: true },
  train={ [name]: 'data/schema/%s.jsonl' % name for name in sets },
  dev='data/schema/dev_fields.jsonl',
  epochs=4,
  lr=1.5e-3,
) + (import '../lib/schema_head.libsonnet') + {
  vocabulary: { type: 'from_files', directory: start },
  dataset_reader: { type: 'mixture', reader: { type: 'docred' } },
  data_loader: { batch_size: 32, shuffle: true },
  model+: { pretrained_file: start },
  trainer+: {
    validation_metric: ['+f1', '+end_to_end_f1'],
    callbacks+: [{ type: 'label_catalogue', path: 'data/schema/labels.json' }],
  },
}
