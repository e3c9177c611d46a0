// Tunes the bundled resolver's antecedent scorer on Wikipedia. All else is frozen, which is cheap.
local tune = import 'coref_rl.libsonnet';

function(reward, policy, lr=1e-4)
  tune(
    supervised=(import '../coref.jsonnet') + { model+: import 'coref_bundled.libsonnet' },
    start='erica_plugins/pretrained/coref.tar.gz',
    text='data/wikipedia',
    dev='data/gum/test',
    reward=reward,
    documents=300,
    labelled_documents=0,
    lr=lr,
    policy=policy,
  ) + {
    dataset_reader+: { words: 500 },
    model+: { encoder+: { frozen: true } },
    trainer+: { no_grad: ['^(mention_proposer|word_cues|traits)\\.'] },
  }
