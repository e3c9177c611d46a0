// GLUE's QQP, with the paper's settings.
local common = import '../lib/common.libsonnet';
local glue = import '../lib/glue.libsonnet';

glue('qqp', common.bert, paper=true)
