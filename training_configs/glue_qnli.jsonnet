// GLUE's QNLI, on a laptop.
local common = import 'lib/common.libsonnet';
local glue = import 'lib/glue.libsonnet';

glue('qnli', common.minilm)
