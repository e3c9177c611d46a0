// DocRED, with the paper's settings. Its partitions are fraction=0.01, 0.1 and 1.
local common = import '../lib/common.libsonnet';
local docred = import '../lib/docred_paper.libsonnet';

docred(common.bert, fraction=1.0)
