// Tunes the bundled resolver on unlabelled text, with a reward model that is already trained.
local tune = import 'lib/coref_rl.libsonnet';

tune(
  supervised=(import 'coref.jsonnet') + { model+: import 'lib/coref_bundled.libsonnet' },
  start='erica_plugins/pretrained/coref.tar.gz',
  text=['data/wikipedia', 'data/docred/train.json'],
  dev='data/wikicoref/dev.conll',
  reward={ type: 'world_knowledge', archive: 'runs/reward_kg/model.tar.gz', offset: 0.5 },
  documents=400,
  labelled_documents=0,
  lr=3e-5,
  policy={ greedy_baseline: true },
)
