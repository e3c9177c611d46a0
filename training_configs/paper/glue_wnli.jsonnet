// GLUE's WNLI, with the paper's settings.
local common = import '../lib/common.libsonnet';
local glue = import '../lib/glue.libsonnet';

glue('wnli', common.bert, paper=true)
