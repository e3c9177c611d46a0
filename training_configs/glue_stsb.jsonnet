// GLUE's STS-B, on a laptop.
local common = import 'lib/common.libsonnet';
local glue = import 'lib/glue.libsonnet';

glue('stsb', common.minilm)
