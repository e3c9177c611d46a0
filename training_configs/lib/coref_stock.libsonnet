// allennlp-models' `coref` model. `hidden_size` is the encoder's.
function(model_name, hidden_size, train, dev, feedforward_size=1500, window=512)
  local width = 30;
  local feature_size = 20;
  local span_size = 3 * hidden_size + feature_size;
  local pieces = { type: 'pretrained_transformer_mismatched', model_name: model_name, max_length: window };
  local feedforward(size) = {
    input_dim: size,
    num_layers: 2,
    hidden_dims: feedforward_size,
    activations: 'relu',
    dropout: 0.3,
  };
  {
    train_data_path: train,
    validation_data_path: dev,
    dataset_reader: { type: 'coreference_stock', token_indexers: { tokens: pieces }, max_span_width: width },
    data_loader: { batch_size: 1, shuffle: true },
    model: {
      type: 'coref',
      text_field_embedder: { token_embedders: { tokens: pieces } },
      context_layer: { type: 'pass_through', input_dim: hidden_size },
      mention_feedforward: feedforward(span_size),
      antecedent_feedforward: feedforward(3 * span_size + feature_size),
      feature_size: feature_size,
      max_span_width: width,
      spans_per_word: 0.4,
      max_antecedents: 50,
      coarse_to_fine: true,
      inference_order: 2,
    },
    trainer: {
      num_epochs: 40,
      patience: 10,
      validation_metric: '+coref_f1',
      optimizer: { type: 'adamw', lr: 3e-4, parameter_groups: [[['transformer_model'], { lr: 1e-5 }]] },
      learning_rate_scheduler: { type: 'slanted_triangular', cut_frac: 0.06 },
      run_confidence_checks: false,
    },
  }
