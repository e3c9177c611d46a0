// A table is a list of experiments. `allennlp reproduce` trains each for every encoder and seed.
{
  partitions: [0.01, 0.1, 1],
  percent(fraction):: '%d%%' % std.round(100 * fraction),

  // `metric` is a key of the run's metrics.json. `figures` are the paper's, one for each of `rows`.
  column(name, metric, rows, figures):: {
    name: name,
    metric: metric,
    paper: std.mapWithIndex(function(index, figure) [rows[index], figure], figures),
  },

  // These runs are for their scores, so they keep no copy of the encoder.
  experiment(task, fraction, config, columns):: {
    task: task,
    fraction: fraction,
    columns: columns,
    config: config {
      include_in_archive: [],
      trainer+: { callbacks: [c for c in super.callbacks if c.type != 'store_encoder'] },
    },
  },

  encoders: ['BERT', 'MTB', 'CP', 'ERICA (BERT)', 'RoBERTa', 'ERICA (RoBERTa)'],
}
