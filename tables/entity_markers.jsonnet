// The lower half of ERICA's table 8: DocRED with markers in place of mean pooling. The paper's
// figures are on the blind test set, and ours on dev.
local docred = import 'docred.jsonnet';
local table = import 'table.libsonnet';

local figures = [[23.9, 34.8], [44.3, 48.0], [55.6, 57.6]];

function(model_name, seed, paper) std.mapWithIndex(
  function(size, experiment) experiment {
    task: 'docred_markers',
    config+: { model+: { encoder+: { marker_pairs: 100 }, pooler: { type: 'markers' } } },
    columns: [table.column(experiment.columns[1].name, experiment.columns[1].metric, ['BERT', 'ERICA (BERT)'], figures[size])],
  },
  docred(model_name, seed, paper)
)
