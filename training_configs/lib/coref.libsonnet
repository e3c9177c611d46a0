// The coarse-to-fine resolver. A step is one document.
local common = import 'common.libsonnet';

function(encoder, train, dev, epochs, lr=1e-3, encoder_lr=lr, warmup_steps=100, seed=13)
  common.run(epochs, lr, warmup_steps, '+conll_f1', encoder_lr, seed) {
    train_data_path: train,
    validation_data_path: dev,
    dataset_reader: {
      type: 'coreference',
      // The names of LitBank's documents end so.
      scheme_patterns: { litbank: '_brat$' },
      // GUM_news_iodine, or OntoNotes' nw/wsj/00/wsj_0001.
      genre_pattern: '^(?:GUM_|(?=[a-z]{2}/))([a-z]+)[_/]',
    },
    datasets_for_vocab_creation: ['train'],
    data_loader: { batch_size: 1, shuffle: true },
    model: { type: 'coarse_to_fine', encoder: encoder },
  }
