// GLUE's STS-B, with the paper's settings.
local common = import '../lib/common.libsonnet';
local glue = import '../lib/glue.libsonnet';

glue('stsb', common.bert, paper=true)
