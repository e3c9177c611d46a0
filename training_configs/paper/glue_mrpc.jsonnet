// GLUE's MRPC, with the paper's settings.
local common = import '../lib/common.libsonnet';
local glue = import '../lib/glue.libsonnet';

glue('mrpc', common.bert, paper=true)
