// GLUE's WNLI, on a laptop.
local common = import 'lib/common.libsonnet';
local glue = import 'lib/glue.libsonnet';

glue('wnli', common.minilm)
