// GLUE's MNLI, on a laptop.
local common = import 'lib/common.libsonnet';
local glue = import 'lib/glue.libsonnet';

glue('mnli', common.minilm)
