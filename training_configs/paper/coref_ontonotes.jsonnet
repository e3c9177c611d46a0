// Lee et al. (2018) on the CoNLL-2012 split of OntoNotes, with BERT in place of ELMo and LSTMs.
local coref = import '../lib/coref.libsonnet';

coref(
  encoder={ model_name: 'google-bert/bert-base-cased', window: 256 },
  train='data/ontonotes/train',
  dev='data/ontonotes/dev',
  epochs=20,
  lr=3e-4,
  encoder_lr=1e-5,
  warmup_steps=2800,
) + {
  model+: {
    mention_proposer: { max_width: 30, spans_per_word: 0.4 },
    antecedent_scorer: { max_antecedents: 50, inference_order: 2 },
    window: 5000,
    decoder: { type: 'best_antecedent' },
    genre_dropout: 0.1,
    coarse_loss_weight: 0,
  },
}
