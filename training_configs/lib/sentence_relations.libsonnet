// SemEval, TACRED and Wiki80. `fraction` is one of the paper's partitions: 0.01, 0.1 or 1.
local task = import 'task.libsonnet';

{
  run(reader, metric_type, metric, train, dev, settings, fraction=1.0, seed=13)::
    task.run(
      { type: reader },
      { type: 'sentence_relations', encoder+: { marker_pairs: 2 }, pooler: { type: 'mean' }, metric: { type: metric_type } },
      metric, train, dev, settings, fraction, seed
    ),

  // A smaller partition gets more epochs of smaller batches.
  settings(model_name, paper, fraction, laptop_epochs)::
    local size = if fraction < 0.05 then 0 else if fraction < 0.5 then 1 else 2;
    if paper then task.paper(model_name, [50, 20, 8][size], 64, 3e-5, [0, 50, 500][size])
    else task.laptop(model_name, laptop_epochs[size], [8, 16, 32][size], [10, 30, 100][size]),

  // Every tenth sentence of the training file is the dev set.
  semeval(model_name, fraction=1.0, seed=13, paper=false)::
    local file = 'data/semeval/TRAIN_FILE.TXT';
    local settings = $.settings(model_name, paper, fraction, [15, 6, 4]);
    $.run('semeval', 'semeval', 'macro_f1', file + '#train', file + '#dev', settings, fraction, seed)
    + task.tested_on('data/semeval/TEST_FILE_FULL.TXT')
    + if paper || fraction == 1 then {} else task.validated_last,

  tacred(model_name, fraction=1.0, seed=13, paper=false)::
    local folder = if paper then 'data/tacred/' else 'data/tacred_sample/';
    local settings = if paper then $.settings(model_name, paper, fraction, []) else task.laptop(model_name, 15, 4, 10, encoder_lr=3e-4);
    $.run('tacred', 'tacred', 'f1', folder + 'train.json', folder + 'dev.json', settings, fraction, seed)
    + task.tested_on(folder + 'test.json'),

  // Its partitions are published files.
  wiki80(model_name, fraction=0.1, seed=13, paper=false)::
    local train = if fraction < 0.05 then 'train_0.01.txt' else if fraction < 0.5 then 'train_0.1.txt' else 'train.txt';
    local settings = $.settings(model_name, paper, fraction, [6, 2, 3]);
    $.run('wiki80', 'label_accuracy', 'accuracy', 'data/wiki80/' + train, 'data/wiki80/dev.txt', settings, seed=seed)
    + if paper then task.tested_on('data/wiki80/test.txt') else task.validated_last,
}
