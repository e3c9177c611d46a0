// Tunes the resolver that the config `supervised` trained into the archive `start`.
// `policy` holds the callback's settings. With no `type`, that is the paper's estimator.
local common = import 'common.libsonnet';

function(supervised, start, text, dev, reward, documents, labelled_documents, lr, policy={}, seed=13)
  local paper = { type: 'policy_gradient', window: 100, exploration: 0.1 };
  common.run(1, lr, 10, '+conll_f1', seed=seed) {
    train_data_path: text,
    validation_data_path: dev,
    dataset_reader: supervised.dataset_reader {
      type: 'coreference_rl',
      documents: documents,
      labelled_path: supervised.train_data_path,
      labelled_documents: labelled_documents,
      seed: seed,
    },
    validation_dataset_reader: supervised.dataset_reader,
    vocabulary: { type: 'from_files', directory: start },
    datasets_for_vocab_creation: [],
    data_loader: { batch_size: 1, shuffle: false },
    // Without dropout, the links that are rewarded come from the policy that predicts.
    model: supervised.model {
      pretrained_file: start,
      dropout: 0.0,
      word_dropout: 0.0,
      genre_dropout: 0.0,
      mention_proposer+: { dropout: 0.0 },
    },
    trainer+: {
      num_gradient_accumulation_steps: 4,
      checkpointer: { save_every_num_batches: 25 },
      callbacks+: [(if 'type' in policy then {} else paper) + { reward: reward, seed: seed } + policy],
    },
  }
