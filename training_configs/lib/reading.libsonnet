// A stage of the bundled relation model: one epoch of a mixture, from an earlier archive.
// `passes` has, for each file of data/reading/, the passes to skip and the passes to take.
local common = import 'common.libsonnet';
local relations = import 'relations.libsonnet';

local swap(share) = { type: 'swap_names', share: share };
local join(share, most) = { type: 'join_documents', share: share, most: most, joiners: [' ', ' ', '\n\n'] };
local drop(share) = { type: 'drop_references', share: share };
local changes = {
  redocred: [swap(0.3), drop(0.4), join(0.15, 2)],
  docred: [swap(0.2), drop(0.3), join(0.15, 2)],
  written_train: [drop(0.15), join(0.25, 5)],
  knowledgenet: [swap(0.5), join(0.2, 3)],
  fewrel: [swap(0.4)],
  core: [swap(0.4)],
  tne_news: [swap(0.2)],
  distilled: [swap(0.4)],
  distilled_docred: [swap(0.2), join(0.15, 2)],
};
local files(names) = { [name]: 'data/reading/%s.jsonl' % name for name in names };

function(start, passes, lr, encoder_lr, seed=13)
  relations(
    encoder=common.encoder(common.minilm) { reduced_precision: true },
    train=files(std.objectFields(passes)),
    dev=files(['dev_redocred', 'dev_knowledgenet', 'written_dev']),
    epochs=1,
    lr=lr,
    encoder_lr=encoder_lr,
    warmup_steps=40,
    seed=seed,
  ) + (import 'reading_head.libsonnet') + {
    vocabulary: { type: 'from_files', directory: start },
    dataset_reader: {
      type: 'mixture',
      reader: { type: 'docred' },
      parts: {
        [name]: { start: passes[name][0], weight: passes[name][1], changes: std.get(changes, name, []) }
        for name in std.objectFields(passes)
      },
    },
    validation_dataset_reader: { type: 'mixture', reader: { type: 'docred' } },
    // A batch is of one length, and so mostly of one set. A step takes several.
    data_loader: { batch_sampler: { type: 'max_tokens_sampler', max_tokens: 420, sorting_keys: ['documents'] } },
    model+: {
      pretrained_file: start,
      allow_new_weights: true,
      soft_labels: true,
      loss+: { positive_weight: 1.5 },
    },
    trainer+: {
      num_gradient_accumulation_steps: 3,
      validation_metric: '+end_to_end_f1',
      checkpointer: { save_every_num_seconds: 300 },
      callbacks: [{ type: 'store_encoder' }, { type: 'tune_threshold', on_raw_text: true }],
    },
  }
