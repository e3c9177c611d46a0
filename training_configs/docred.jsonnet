// DocRED on a laptop. ERICA's partitions are fraction=0.01, 0.1 and 1.
local common = import 'lib/common.libsonnet';
local relations = import 'lib/relations.libsonnet';

relations(
  encoder=common.encoder(common.minilm),
  train='data/docred/train.json',
  dev='data/docred/dev.json',
  fraction=1.0,
  epochs=4,
)
