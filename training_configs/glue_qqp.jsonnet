// GLUE's QQP, on a laptop.
local common = import 'lib/common.libsonnet';
local glue = import 'lib/glue.libsonnet';

glue('qqp', common.minilm)
