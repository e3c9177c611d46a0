// GLUE's QNLI, with the paper's settings.
local common = import '../lib/common.libsonnet';
local glue = import '../lib/glue.libsonnet';

glue('qnli', common.bert, paper=true)
