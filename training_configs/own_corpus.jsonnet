// ERICA on a corpus of your own, of tens to hundreds of documents. With thousands, use
// erica_pretrain.jsonnet. MLM is left out: MiniLM has no head for it, and so few steps train none.
local common = import 'lib/common.libsonnet';
local pretraining = import 'lib/pretraining.libsonnet';

pretraining.run(
  encoder=common.encoder(common.minilm),
  objectives=[pretraining.ed, pretraining.rd],
  corpus='data/own_corpus',
  steps=40,
  batch_size=8,
  chunk_size=null,
  lr=1e-3,
  rounds=4,
)
