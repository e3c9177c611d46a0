import json
import tarfile
from pathlib import Path
from statistics import mean, stdev

import pytest
from allennlp.common import Params

from erica_plugins.experiments.paper_tables import Table
from erica_plugins.experiments.runs import train_once

TABLES = sorted((Path(__file__).parents[2] / "tables").glob("*.jsonnet"))
TINY_TABLE = """
local table = import '%(root)s/tables/table.libsonnet';
local config = import '%(root)s/fixtures/wiki80/experiment.jsonnet';
function(model_name, seed, paper) [
  table.experiment('toy', fraction, config {
    pytorch_seed: seed,
    data_loader+: { batches_per_epoch: 1 },
    model+: { encoder+: { model_name: model_name } },
  }, [table.column(table.percent(fraction), 'validation_loss', ['BERT'], [60.8])])
  for fraction in [0.1, 1]
]"""


@pytest.mark.parametrize("path", TABLES, ids=lambda path: path.stem)
def test_a_table_passes_on_its_encoder_and_seed(path):
    for paper in (False, True):
        experiments = Table(str(path), paper=paper).experiments("mine", 7)
        assert len({(e["task"], e["fraction"]) for e in experiments}) == len(experiments) > 0
        for config in (experiment["config"] for experiment in experiments):
            assert (config["model"]["encoder"]["model_name"], config["random_seed"]) == ("mine", 7)


def test_an_interrupted_run_is_not_taken_for_a_finished_one(tmp_path):
    config = Params.from_file("fixtures/wiki80/experiment.jsonnet").as_dict()
    config["data_loader"]["batches_per_epoch"] = 1
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "model.tar.gz").write_text("the best weights before the interruption")
    assert tarfile.is_tarfile(train_once(config, tmp_path))


def test_reproduce_prints_mean_and_spread_and_skips_finished_runs(allennlp, tmp_path):
    table = tmp_path / "table.jsonnet"
    table.write_text(TINY_TABLE % {"root": Path.cwd()})
    command = ["reproduce", table, "-s", tmp_path, "--encoders", "tiny=fixtures/encoder"]
    command += ["--seeds", 1, 2, "--fractions", 0.1]
    printed = allennlp(*command)
    runs = {path: path.stat().st_mtime_ns for path in tmp_path.glob("tiny/*/metrics.json")}
    losses = [100 * json.loads(path.read_text())["validation_loss"] for path in runs]
    assert len(set(losses)) == 2
    assert printed.splitlines() == [
        "| Encoder | 10% |",
        "|---|---|",
        f"| tiny | {mean(losses):.1f} ± {stdev(losses):.1f} |",
        "| paper: BERT | 60.8 |",
    ]
    assert allennlp(*command) == printed
    assert runs == {path: path.stat().st_mtime_ns for path in runs}
    with pytest.raises(SystemExit, match="holds a run with other settings"):
        allennlp(*command, "-o", '{"trainer.num_epochs": 1}')
    with pytest.raises(SystemExit, match=r"has no task odd; choose from \['toy'\]"):
        allennlp(*command, "--tasks", "odd")
