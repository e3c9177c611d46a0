import json
from dataclasses import replace

import pytest
import torch
from allennlp.commands.train import train_model_from_file
from allennlp.predictors import Predictor

from erica_plugins.document import Labelled
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.errors import InputError
from erica_plugins.formats.documents import parse_document
from tests.helpers import assert_same_output, docred_fixture, triples, with_entities

CONFIG = "fixtures/docred/strong.jsonnet"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("strong")
    train_model_from_file(CONFIG, folder)
    return folder


def predictor(run, threshold=None, **settings):
    overrides = {f"model.{name}": value for name, value in settings.items()}
    return Predictor.from_path(run / "model.tar.gz", overrides=overrides, threshold=threshold)


def test_it_fits_the_fixture_and_evaluate_agrees_with_validation(run, allennlp):
    best = json.loads((run / "metrics.json").read_text())
    metrics = json.loads(allennlp("evaluate", run / "model.tar.gz", "fixtures/docred/train.json"))
    assert metrics["f1"] > 0.9 and metrics["evidence_f1_of_correct"] > 0.8
    for name in ("f1", "end_to_end_f1", "evidence_f1", "threshold"):
        assert metrics[name] == pytest.approx(best[f"best_validation_{name}"])


def test_batches_slices_and_the_runtime_change_nothing(run):
    long = with_entities(
        "Rain fell all day. " * 250 + "Ilsa Voss founded Kelvar.", "Voss", "Kelvar"
    )
    records = [*docred_fixture(), {"text": ""}, long, {"text": long["text"]}, {"text": "Ilsa"}]
    open_ = {"threshold": 0, "pruner.threshold": 0}
    batched = predictor(run, **open_).predict_batch_json(records)
    plain = predictor(run, pairs_per_slice=1, **open_, **{"encoder.tuned": False})
    for record, output in zip(records, batched, strict=True):
        expected = plain.predict_json(record)
        assert triples(output) == pytest.approx(triples(expected), abs=1e-4)
        assert output["entities"] == expected["entities"]
    assert all(250 in relation["evidence"] for relation in batched[-3]["relations"])


def test_a_higher_threshold_or_pruning_only_removes_triples(run):
    record = docred_fixture()[0]
    everything = predictor(run, 1e-6).predict_json(record)
    kept = [relation for relation in everything["relations"] if relation["score"] >= 0.3]
    assert 0 < len(kept) < len(everything["relations"])
    assert_same_output(predictor(run, 0.3).predict_json(record), everything | {"relations": kept})
    unpruned = predictor(run, 1e-6, **{"pruner.threshold": 0}).predict_json(record)
    assert triples(everything).keys() < triples(unpruned).keys()


def test_relabelling_keeps_the_labels_and_soft_labels_count_by_their_score(run, allennlp):
    arguments = "--predictor", "relabel", "--predictor-args", '{"threshold": 0}'
    lines = allennlp("predict", run / "model.tar.gz", "fixtures/docred/train.json", *arguments)
    record, gold = json.loads(lines.splitlines()[0]), parse_document(docred_fixture()[0])
    own = [relation for relation in record["relations"] if "score" not in relation]
    assert len(gold.relations) == len(own) < len(record["relations"])
    model = predictor(run, soft_labels=True)._model

    def loss(score):
        added = [r | {"score": score} for r in record["relations"][len(own) :] if score is not None]
        with torch.no_grad():
            return float(model([parse_document(record | {"relations": own + added})])["loss"])

    assert loss(0) == pytest.approx(loss(None)) and loss(0) < loss(1)


def test_a_frozen_encoder_starts_from_an_archive_and_stays(run, tmp_path):
    settings = {"frozen": True, "pretrained_file": str(run / "model.tar.gz")}
    overrides = {f"model.encoder.{name}": value for name, value in settings.items()}
    overrides["data_loader.batches_per_epoch"] = 2
    train_model_from_file(CONFIG, tmp_path, overrides)
    before, after = (torch.load(folder / "best.th") for folder in (run, tmp_path))
    adapters = [name for name in before if name.startswith("encoder.")]
    assert adapters and all(torch.equal(before[name], after[name]) for name in adapters)


def test_an_encoder_with_markers_starts_from_an_archive_without_them(run):
    trained = predictor(run)._model.encoder
    rank = json.loads((run / "config.json").read_text())["model"]["encoder"]["adapter_rank"]
    archive = str(run / "model.tar.gz")
    state = DocumentEncoder(
        "fixtures/encoder", adapter_rank=rank, marker_pairs=2, pretrained_file=archive
    ).state_dict()
    assert state.pop("new_markers.weight").shape[0] == 4
    torch.testing.assert_close(state, trained.state_dict())


def test_a_batch_that_goes_in_parts_keeps_its_order_and_its_errors(run, monkeypatch):
    model, records = predictor(run), docred_fixture() * 3
    whole = model.predict_batch_json(records)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    for output, expected in zip(model.predict_batch_json(records), whole, strict=True):
        assert_same_output(output, expected)
    with pytest.raises(InputError, match=rf"record {len(records) + 1} of the batch"):
        model.predict_batch_json([*records, {"text": None}])


def test_it_trains_in_mixed_precision(run):
    model = predictor(run)._model.train()
    with torch.autocast("cpu", torch.bfloat16):
        loss = model(list(map(parse_document, docred_fixture())))["loss"]
    loss.backward()
    assert loss.isfinite() and model.mention_grouper.output.weight.grad.any()


def test_unknown_labels_add_no_loss(run):
    model, (record, *_) = predictor(run)._model, docred_fixture()
    document = replace(parse_document(record), relations=())

    def loss(relations):
        partial = replace(document, labelled=Labelled(relations=relations))
        return float(model.relation_loss(partial, *model.encode([partial])).detach())

    assert loss(frozenset()) == 0 < loss(frozenset([record["labels"][0]["r"]])) < loss(None)


def test_types_rule_out_triples_that_training_never_had(run):
    record, wide = docred_fixture()[0], {"pruner.threshold": 0}
    loose, strict = (
        triples(predictor(run, 0, **wide, **{"signatures.min_facts": least}).predict_json(record))
        for least in (10**6, 1)
    )
    assert {(r["h"], r["r"], r["t"]) for r in record["labels"]} <= strict.keys() < loose.keys()
