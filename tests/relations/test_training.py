import json
import time

import pytest
import torch
from allennlp.commands.train import train_model_from_file
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from erica_plugins.formats.documents import parse_document
from erica_plugins.relations.predictor import RelationPredictor
from tests.helpers import (
    assert_same_output,
    docred_fixture,
    triples,
    with_entities,
    write_lines,
)

CONFIG = "fixtures/docred/experiment.jsonnet"
SHORT = {"trainer.num_epochs": 1, "data_loader.batches_per_epoch": 3}


def metrics_of(folder):
    return json.loads((folder / "metrics.json").read_text())


def test_the_fixture_learns_and_predicts_the_same_after_loading(relation_run, relation_archive):
    model, folder = relation_run
    metrics = metrics_of(folder)
    assert metrics["best_validation_f1"] == metrics["best_validation_end_to_end_exact_f1"] == 1
    archive = load_archive(relation_archive)
    assert float(archive.model.threshold) == metrics["best_validation_threshold"] != 0.5
    trained, loaded = (
        RelationPredictor(model, archive.dataset_reader),
        Predictor.from_archive(archive),
    )
    for record in docred_fixture():
        for given in (record, {"sents": record["sents"]}):
            assert_same_output(loaded.predict_json(given), trained.predict_json(given), 1e-6)


@pytest.mark.parametrize(
    "record",
    [
        with_entities("") | {"relations": []},
        with_entities("It rained.") | {"relations": []},
        with_entities("Ilsa slept.", "Ilsa") | {"relations": []},
        with_entities("Ilsa knew Ilsa was late.", "Ilsa") | {"relations": []},
        {
            "sents": [["Ilsa", "", "\u200b", "left"]],
            "vertexSet": [[{"sent_id": 0, "pos": [0, 2]}], [{"sent_id": 0, "pos": [3, 4]}]],
            "labels": [{"h": 0, "t": 1, "r": "P19"}, {"h": 0, "t": 1, "r": "unheard of"}],
        },
    ],
)
def test_loss_and_gradients_are_finite(relation_archive, record):
    model = load_archive(relation_archive).model.train()
    loss = model([parse_document(record)] * 2)["loss"]
    loss.backward()
    assert loss.isfinite()
    assert all(p.grad.isfinite().all() for p in model.parameters() if p.requires_grad)


def test_own_labels_on_roberta_without_adapters(tmp_path, roberta_folder):
    records = []
    for head, tail in [("Gull", "Tern"), ("Skua", "Gull"), ("Tern", "Auk")]:
        record = with_entities(f"{head} supplies and audits {tail}.", head, tail)
        for entity in record["entities"]:
            entity["type"] = "VESSEL"
        relations = [{"head": 0, "tail": 1, "relation": r} for r in ("supplies", "audits")]
        records.append(record | {"relations": relations})
    data = str(write_lines(tmp_path / "own.jsonl", records))
    overrides = {
        "train_data_path": data,
        "validation_data_path": data,
        "trainer.num_epochs": 2,
        "model.encoder": {"model_name": str(roberta_folder)},
    }
    train_model_from_file(CONFIG, tmp_path / "run", overrides)
    output = Predictor.from_path(tmp_path / "run/model.tar.gz").predict(records[0]["text"])
    assert [(e["name"], e["type"]) for e in output["entities"]] == [
        ("Gull", "VESSEL"),
        ("Tern", "VESSEL"),
    ]
    assert set(triples(output)) == {(0, "supplies", 1), (0, "audits", 1)}


def test_a_second_stage_starts_from_the_first_and_outlives_it(tmp_path, relation_archive):
    first = tmp_path / "first.tar.gz"
    first.write_bytes(relation_archive.read_bytes())
    overrides = SHORT | {
        "model.pretrained_file": str(first),
        "vocabulary": {"type": "from_files", "directory": str(first)},
        "trainer.optimizer": {"type": "sgd", "lr": 1e-6},
    }
    train_model_from_file(CONFIG, tmp_path / "run", overrides)
    first.unlink()
    assert metrics_of(tmp_path / "run")["validation_f1"] == 1
    assert load_archive(tmp_path / "run/model.tar.gz").model.threshold.isfinite()


def test_a_second_stage_with_other_labels_is_refused(tmp_path, relation_archive):
    overrides = {"model.pretrained_file": str(relation_archive), "dataset_reader.max_instances": 1}
    overrides["train_data_path"] = str(write_lines(tmp_path / "a.jsonl", docred_fixture()[2:]))
    with pytest.raises(ConfigurationError, match=r"has other \w+_labels: set vocabulary"):
        train_model_from_file(CONFIG, tmp_path / "run", overrides)


def test_killed_training_goes_on_with_recover(tmp_path, allennlp, allennlp_process):
    folder = tmp_path / "run"
    arguments = ["train", CONFIG, "-s", folder, "-o", '{"trainer.num_epochs": 6}']
    process = allennlp_process(*arguments)
    while not (folder / "metrics_epoch_1.json").exists():
        assert process.is_alive()
        time.sleep(0.01)
    process.kill()
    process.join()
    assert not (folder / "model.tar.gz").exists()
    first_epoch = (folder / "metrics_epoch_0.json").read_text()
    # What a kill between the two files of a checkpoint leaves.
    torch.save({}, folder / "model_state_e5_b0.th")

    allennlp(*arguments, "--recover")

    assert (folder / "metrics_epoch_0.json").read_text() == first_epoch
    assert metrics_of(folder)["epoch"] == 5
    assert (
        json.loads(allennlp("evaluate", folder / "model.tar.gz", "fixtures/docred/train.json"))[
            "f1"
        ]
        == 1
    )
