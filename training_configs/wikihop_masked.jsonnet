// Masked WikiHop, on a laptop.
local common = import 'lib/common.libsonnet';
local wikihop = import 'lib/wikihop.libsonnet';

wikihop(common.minilm, masked=true, fraction=1.0)
