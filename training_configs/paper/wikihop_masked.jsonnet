// Masked WikiHop, with the paper's settings.
local common = import '../lib/common.libsonnet';
local wikihop = import '../lib/wikihop.libsonnet';

wikihop(common.bert, masked=true, fraction=1.0, paper=true)
