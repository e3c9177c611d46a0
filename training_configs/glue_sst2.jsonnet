// GLUE's SST-2, on a laptop.
local common = import 'lib/common.libsonnet';
local glue = import 'lib/glue.libsonnet';

glue('sst2', common.minilm)
