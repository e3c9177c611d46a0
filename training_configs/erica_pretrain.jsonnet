// ERICA on a laptop. Each objective reads the documents anew, so ED and MLM read only a share.
local common = import 'lib/common.libsonnet';
local pretraining = import 'lib/pretraining.libsonnet';

pretraining.run(
  encoder=common.encoder(common.minilm),
  objectives=[
    pretraining.ed { share: 0.4 },
    pretraining.rd { anchors_per_relation: 3 },
    pretraining.mlm { share: 0.25, head_warmup_steps: 100 },
  ],
  corpus='data/corpus',
  steps=250,
  batch_size=16,
  chunk_size=null,
  lr=2e-3,
  encoder_lr=1e-3,
)
