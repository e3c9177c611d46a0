// Pre-training on a corpus from `allennlp build-corpus`, ERICA's three objectives, and MTB and CP.
local common = import 'common.libsonnet';

{
  ed: { type: 'entity_discrimination', temperature: 0.05 },
  rd: { type: 'relation_discrimination', temperature: 0.05, negatives_per_document: 64 },
  mlm: { type: 'masked_language' },

  // A checkpoint is written after each of the `rounds` equal parts of the steps.
  run(encoder, objectives, corpus, steps, batch_size, chunk_size, lr, encoder_lr=lr, rounds=5, seed=13)::
    common.run(rounds, lr, std.floor(0.2 * steps), '-loss', encoder_lr, seed) {
      train_data_path: corpus,
      dataset_reader: { type: 'corpus', seed: seed },
      vocabulary: { type: 'empty' },
      datasets_for_vocab_creation: [],
      data_loader: {
        batch_size: batch_size,
        batches_per_epoch: std.ceil(steps / rounds),
        shuffle: true,
        drop_last: false,
        max_instances_in_memory: std.max(4096, 4 * batch_size),
      },
      model: {
        type: 'pretraining',
        encoder: encoder,
        pooler: { type: 'mean' },
        objectives: objectives,
        chunk_size: chunk_size,
        seed: seed,
      },
      trainer+: { optimizer+: { weight_decay: 1e-5 } },
    },

  // Add one of these to a run. Its reader puts each sentence beside a positive for it.
  mtb: $.on_sentences('corpus_same_entities', 'matching_the_blanks'),
  cp: $.on_sentences('corpus_same_relation', 'contrastive_pretraining'),
  on_sentences(reader, objective):: {
    dataset_reader+: { type: reader },
    data_loader+: { shuffle: false },
    model+: {
      encoder+: { marker_pairs: 2 },
      objectives: [{ type: objective, temperature: 0.05, blank_rate: 0.7 }] + super.objectives,
    },
  },
}
