import json

import pytest
import torch
from allennlp.commands.train import train_model_from_file
from allennlp.models.archival import load_archive
from allennlp.predictors import Predictor

from erica_plugins.errors import InputError
from tests.helpers import write_lines

STORED = "fixtures/rewards/model.tar.gz"
TRIPLE = {"subject": "Ilsa Voss", "relation": "born in", "object": "Orvale"}


def train(folder, name="kg", **overrides):
    train_model_from_file(f"fixtures/reward_{name}/experiment.jsonnet", folder, overrides)
    return folder / "model.tar.gz"


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    return [train(tmp_path_factory.mktemp(name), name) for name in ("text", "joint")]


def test_it_fits_its_fixture(allennlp, tmp_path):
    data = "fixtures/rewards/sets/kg/train.jsonl"
    settings = {"num_epochs": 40, "patience": None, "optimizer.lr": 0.03}
    settings = {f"trainer.{key}": value for key, value in settings.items()}
    archive = train(tmp_path, validation_data_path=data, **settings, **{"model.hidden_dim": 32})
    metrics = json.loads(allennlp("evaluate", archive, data))
    assert min(metrics["accuracy"], metrics["f1"], metrics["auc"]) > 0.9


def test_a_known_name_stands_for_its_id_and_an_unknown_one_still_counts():
    predictor = Predictor.from_path(STORED)
    changes = [{}, {"subject_id": "Q1"}, {"subject_id": "Q2"}, {"subject": "Ilsa"}]
    changes += [{"subject": "Tobin"}, {"subject": "", "relation": "?", "object": "\u200b"}]
    records = [TRIPLE | change for change in changes]
    scores = [output["score"] for output in predictor.predict_batch_json(records)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-6) and len(set(scores[1:])) == 5
    assert all(0 < score < 1 for score in scores)
    assert [predictor.predict_json(r)["score"] for r in records] == pytest.approx(scores, abs=1e-6)
    with pytest.raises(InputError, match="object"):
        predictor.predict_json(TRIPLE | {"object": 3})


def test_the_predict_command(allennlp, tmp_path):
    output = json.loads(allennlp("predict", STORED, write_lines(tmp_path / "in.jsonl", [TRIPLE])))
    assert 0 < output.pop("score") < 1 and output == TRIPLE


@pytest.mark.parametrize(("options", "share"), [([], 0.5), (["--weights", 3, 1], 0.75)])
def test_average(allennlp, archives, tmp_path, options, share):
    allennlp("average", *archives, "-o", tmp_path / "mean.tar.gz", *options)
    first, second, mean = (
        load_archive(path).model.state_dict() for path in (*archives, tmp_path / "mean.tar.gz")
    )
    assert not torch.allclose(first["subject.weight"], second["subject.weight"])
    for name, tensor in mean.items():
        torch.testing.assert_close(tensor, share * first[name] + (1 - share) * second[name])


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"model.hidden_dim": 6}, r"the shapes of relation.weight differ: \(6, 8\) and \(8, 8\)"),
        ({"vocabulary": {}, "datasets_for_vocab_creation": ["train"]}, "vocabularies differ"),
    ],
)
def test_average_refuses_other_models(allennlp, tmp_path, overrides, message):
    other = train(tmp_path / "run", **overrides)
    with pytest.raises(SystemExit, match=message):
        allennlp("average", STORED, other, "-o", tmp_path / "mean.tar.gz")
    assert not (tmp_path / "mean.tar.gz").exists()


@pytest.mark.parametrize("weights", [[1], [0, 0], [2, -1], [1, "nan"], [1, "inf"]])
def test_average_refuses_bad_weights(allennlp, tmp_path, weights):
    with pytest.raises(SystemExit, match="--weights"):
        allennlp("average", STORED, STORED, "-o", tmp_path / "mean.tar.gz", "--weights", *weights)
