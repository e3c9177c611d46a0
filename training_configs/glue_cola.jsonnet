// GLUE's CoLA, on a laptop.
local common = import 'lib/common.libsonnet';
local glue = import 'lib/glue.libsonnet';

glue('cola', common.minilm)
