// GLUE's RTE, with the paper's settings.
local common = import '../lib/common.libsonnet';
local glue = import '../lib/glue.libsonnet';

glue('rte', common.bert, paper=true)
