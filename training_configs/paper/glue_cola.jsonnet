// GLUE's CoLA, with the paper's settings.
local common = import '../lib/common.libsonnet';
local glue = import '../lib/glue.libsonnet';

glue('cola', common.bert, paper=true)
