// FIGER, on a laptop.
local common = import 'lib/common.libsonnet';
local figer = import 'lib/figer.libsonnet';

figer(common.minilm)
