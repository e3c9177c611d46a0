// GLUE's MNLI, with the paper's settings.
local common = import '../lib/common.libsonnet';
local glue = import '../lib/glue.libsonnet';

glue('mnli', common.bert, paper=true)
