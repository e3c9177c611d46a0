// FIGER, with the paper's settings.
local common = import '../lib/common.libsonnet';
local figer = import '../lib/figer.libsonnet';

figer(common.bert, paper=true)
