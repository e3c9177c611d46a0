import json
from pathlib import Path

import pytest
import torch
from allennlp.commands.train import train_model_from_file
from allennlp.models import load_archive
from transformers import AutoModel, AutoTokenizer

from erica_plugins.formats.documents import parse_document
from erica_plugins.knowledge.corpus.storage import Manifest, shard_name, write_manifest, write_shard
from erica_plugins.modeling.field import document_of
from erica_plugins.pretraining import reader
from erica_plugins.pretraining.reader import CorpusReader
from tests.helpers import docred_fixture, write_lines

CONFIG = "fixtures/erica_pretrain/experiment.jsonnet"
DOCRED = "fixtures/docred/experiment.jsonnet"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pretrain")
    train_model_from_file(CONFIG, folder)
    return folder


def metrics(folder, name="metrics.json"):
    return json.loads((folder / name).read_text())


def test_every_objective_is_logged_and_learns(run):
    first, last = metrics(run, "metrics_epoch_0.json"), metrics(run)
    for name in ("ed", "rd", "mlm"):
        assert last[f"training_{name}_loss"] < first[f"training_{name}_loss"]
        assert last[f"training_{name}_accuracy"] >= first[f"training_{name}_accuracy"]
    assert last["training_rd_accuracy"] > first["training_rd_accuracy"] + 0.4


def test_the_exported_encoder_computes_the_same_and_fine_tunes(run, allennlp, tmp_path):
    folder = tmp_path / "encoders/erica"
    allennlp("export-encoder", run / "model.tar.gz", folder)
    exported, report = AutoModel.from_pretrained(folder, output_loading_info=True)
    assert not report["missing_keys"] and not report["unexpected_keys"]
    inputs = AutoTokenizer.from_pretrained(folder)("Ilsa founded Kelvar", return_tensors="pt")
    trained = load_archive(run / "model.tar.gz").model.eval().encoder.transformer
    torch.testing.assert_close(exported(**inputs)[0], trained(**inputs)[0])
    original = AutoModel.from_pretrained("fixtures/encoder")
    assert not torch.allclose(exported(**inputs)[0], original(**inputs)[0], atol=0.1)

    train_model_from_file(DOCRED, tmp_path / "tuned", {"model.encoder.model_name": str(folder)})
    assert metrics(tmp_path / "tuned")["best_validation_f1"] == 1
    with pytest.raises(SystemExit, match="exists and is not an empty folder"):
        allennlp("export-encoder", run / "model.tar.gz", folder)


def test_markers_carry_over_to_fine_tuning(allennlp, tmp_path):
    markers = {"model.pooler.type": "markers", "model.encoder.marker_pairs": 4}
    whole = {"model.encoder.adapter_rank": 0, "trainer.num_epochs": 1}
    train_model_from_file(CONFIG, tmp_path / "run", markers | whole)
    allennlp("export-encoder", tmp_path / "run/model.tar.gz", tmp_path / "encoder")
    exported = {"model.encoder.model_name": str(tmp_path / "encoder")}
    train_model_from_file(DOCRED, tmp_path / "tuned", markers | exported)
    output = allennlp("evaluate", tmp_path / "tuned/model.tar.gz", "fixtures/docred/train.json")
    assert json.loads(output)["f1"] > 0.8


def test_allennlps_distributed_training(tmp_path):
    overrides = {
        "distributed": {"cuda_devices": [-1, -1]},
        "data_loader.batch_size": 2,
        "data_loader.batches_per_epoch": 3,
    }
    train_model_from_file(CONFIG, tmp_path, overrides)
    assert metrics(tmp_path)["training_rd_loss"] > 0
    assert load_archive(tmp_path / "model.tar.gz").model.step == 6


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for shard in range(4):
        records = (docred_fixture()[0] | {"title": f"{shard} {n}"} for n in range(100))
        write_shard(folder / shard_name(shard), map(parse_document, records))
    relations = dict.fromkeys(["P19", "P108", "P112", "P159"], 400)
    shards = dict.fromkeys(map(shard_name, range(4)), 100)
    write_manifest(folder, Manifest(documents=400, relations=relations, shards=shards))
    return folder


def test_a_share_of_the_data_is_the_same_on_every_pass(corpus):
    share = CorpusReader(fraction=0.3)
    first, second = ([document_of(i).title for i in share.read(corpus)] for _ in range(2))
    assert len(first) == pytest.approx(120, abs=25)
    assert set(first) == set(second) and first != second


def test_a_share_of_the_relations(corpus):
    documents = map(document_of, CorpusReader(relation_fraction=0.5).read(corpus))
    assert len({relation.relation for d in documents for relation in d.relations}) == 2


def test_the_reader_opens_one_shard_at_a_time(corpus, monkeypatch):
    opened, read_shard = [], reader.read_shard
    monkeypatch.setattr(reader, "read_shard", lambda p: opened.append(p) or read_shard(p))
    next(CorpusReader().read(corpus))
    assert len(opened) == 1


def test_the_plot_names_encoders_types_and_relations(allennlp, tmp_path, roberta_folder):
    records = docred_fixture()
    records[0]["labels"][0]["r"] = r"_costs $\nothing$"
    data, picture = write_lines(tmp_path / "dev.jsonl", records), tmp_path / "plot.svg"
    allennlp("plot-embeddings", data, "fixtures/encoder", roberta_folder, "--output-file", picture)
    for text in ("encoder: entities", f"{Path(roberta_folder).name}: relations", "PER", "_costs $"):
        assert text in picture.read_text()
