// CP on a laptop: 150 steps of 48 sentences.
local common = import 'lib/common.libsonnet';
local pretraining = import 'lib/pretraining.libsonnet';

pretraining.run(
  encoder=common.encoder(common.minilm),
  objectives=[pretraining.mlm { share: 0.25, head_warmup_steps: 75 }],
  corpus='data/corpus',
  steps=150,
  batch_size=48,
  chunk_size=null,
  lr=2e-3,
  encoder_lr=1e-3,
  rounds=3,
) + pretraining.cp
