// A stage of the bundled resolver: goes on from `start`, on what `python -m recipes.coref` writes.
// `passes` gives, for each part, how often the stage reads it, and `done` how often earlier ones did.
local common = import 'common.libsonnet';
local coref = import 'coref.libsonnet';

function(start, passes, done={}, lr, seed=13)
  local base = coref(
    encoder=common.encoder(common.minilm) { window: 256, overlap: 48 },
    train={ [part]: 'data/resolver/%s.jsonl' % part for part in std.objectFields(passes) },
    dev='data/gum/dev/GUM_news_*',
    epochs=1,
    lr=lr,
    warmup_steps=60,
    seed=seed,
  );
  base {
    vocabulary: { type: 'from_files', directory: start },
    dataset_reader: {
      type: 'mixture',
      reader: base.dataset_reader,
      parts: {
        [part]: { weight: passes[part], start: if part in done then done[part] else 0 }
        for part in std.objectFields(passes)
      },
    },
    validation_dataset_reader: base.dataset_reader,
    validation_data_loader: { batch_size: 1 },
    data_loader: {
      batch_sampler: { type: 'max_tokens_sampler', max_tokens: 450, sorting_keys: ['documents'], padding_noise: 0.3 },
    },
    model+: (import 'coref_bundled.libsonnet') + {
      pretrained_file: start,
      new_weights: true,
      word_dropout: 0.03,
      dropout: 0.1,
    },
    // The new weights start at zero, and have further to go.
    trainer+: { optimizer+: { parameter_groups+: [[['word_cues', 'traits', '\\.cues\\.'], { lr: 4 * lr }]] } },
  }
