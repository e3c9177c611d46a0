// GLUE's MRPC, on a laptop.
local common = import 'lib/common.libsonnet';
local glue = import 'lib/glue.libsonnet';

glue('mrpc', common.minilm)
