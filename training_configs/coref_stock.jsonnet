// The baseline: allennlp-models' own `coref`, sized as in its SpanBERT config, on the same encoder.
local common = import 'lib/common.libsonnet';
local data = import 'lib/coref_data.libsonnet';
local stock = import 'lib/coref_stock.libsonnet';

stock(model_name=common.minilm, hidden_size=384, train=data('train'), dev=data('dev'))
