// GLUE's SST-2, with the paper's settings.
local common = import '../lib/common.libsonnet';
local glue = import '../lib/glue.libsonnet';

glue('sst2', common.bert, paper=true)
