// A stage of the bundled heads for named labels, from an earlier archive.
// `passes` has the passes in an epoch over each file of data/schema/.
local common = import 'common.libsonnet';
local relations = import 'relations.libsonnet';

{
  sets: [
    'fields', 'fields_swapped', 'sayings', 'fewrel', 'tekgen', 'core', 'semeval', 'fewnerd',
    'multiconer2', 'bc5cdr', 'redocred', 'knowledgenet', 'written_train', 'tne_news',
  ],

  stage(start, passes, epochs, lr, warmup_steps)::
    relations(
      encoder=common.encoder(common.minilm) { reduced_precision: true },
      train={ [name]: 'data/schema/%s.jsonl' % name for name in std.objectFields(passes) },
      dev='data/schema/dev_fields.jsonl',
      epochs=epochs,
      lr=lr,
      warmup_steps=warmup_steps,
    ) + (import 'schema_head.libsonnet') + {
      vocabulary: { type: 'from_files', directory: start },
      dataset_reader: {
        type: 'mixture',
        reader: { type: 'docred' },
        parts: { [name]: { weight: passes[name] } for name in std.objectFields(passes) },
      },
      data_loader: { batch_size: 40, shuffle: true },
      model+: { pretrained_file: start },
      trainer+: {
        validation_metric: ['+f1', '+end_to_end_f1'],
        callbacks: [
          { type: 'store_encoder' },
          { type: 'tune_threshold', on_raw_text: true },
          { type: 'label_catalogue', path: 'data/schema/labels.json' },
        ],
      },
    },
}
