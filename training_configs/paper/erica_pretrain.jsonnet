// The paper's pre-training, for 8 GPUs: 2,500 steps of 2,048 documents.
local pretraining = import '../lib/pretraining.libsonnet';
local gpus = 8;

pretraining.run(
  encoder={ model_name: 'google-bert/bert-base-uncased' },
  objectives=[pretraining.ed, pretraining.rd, pretraining.mlm],
  corpus='data/corpus',
  steps=2500,
  batch_size=2048 / gpus,
  chunk_size=16,
  lr=3e-5,
  rounds=25,
) + { distributed: { cuda_devices: std.range(0, gpus - 1) } }
