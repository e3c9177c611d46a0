import json
from pathlib import Path

import _jsonnet
import pytest
from allennlp.commands.train import TrainModel
from allennlp.common import Params

from erica_plugins.relations.schema.callback import LabelCatalogue

CONFIGS = Path(__file__).parent.parent / "training_configs"
FIXTURE_DATA = {
    "docred": "fixtures/docred/train.json",
    "own_labels": "fixtures/docred/train.json",
    "corpus": "fixtures/erica_pretrain/corpus",
    "coreference": "fixtures/coref/train.conll",
    "coreference_rl": "fixtures/coref/train.conll",
    "reward_examples": "fixtures/rewards/sets/kg/train.jsonl",
    "coreference_stock": "fixtures/coref/train.conll",
    "corpus_same_entities": "fixtures/mtb_pretrain/corpus",
    "corpus_same_relation": "fixtures/erica_pretrain/corpus",
    "semeval": "fixtures/semeval/train.txt",
    "tacred": "fixtures/tacred/train.json",
    "wiki80": "fixtures/wiki80/train.txt",
    "figer": "fixtures/figer/train.json",
    "wikihop": "fixtures/wikihop/train.json",
    "glue": "fixtures/glue/{task}.tsv",
}
FIXTURE_REWARD = {"archive": "fixtures/rewards/model.tar.gz", "extractor": "first_words"}
TINY_ENCODER = {"model_name": "fixtures/encoder", "window": None, "overlap": None}
TINY_STOCK_MODEL = """(import 'lib/coref_stock.libsonnet')(
    'fixtures/encoder', hidden_size=32, train='', dev='', feedforward_size=8, window=64)"""


def fixture_data(reader, path):
    if reader["type"] != "mixture":
        return FIXTURE_DATA[reader["type"]].format(**reader)
    if isinstance(path, dict):
        return dict.fromkeys(path, fixture_data(reader["reader"], None))
    return fixture_data(reader["reader"], None)


def on_the_tiny_encoder(path):
    config = Params.from_file(path).as_dict()
    if config["model"]["type"] == "coref":
        return json.loads(_jsonnet.evaluate_snippet(str(path), TINY_STOCK_MODEL))
    if "encoder" in config["model"]:
        config["model"]["encoder"].update(TINY_ENCODER)
    if "layers" in config["model"].get("encoder", {}):
        config["model"]["encoder"].update(layers=1, adapter_layers=1)
    if "partner" in config["model"]:
        config["model"]["partner"]["encoder"].update(TINY_ENCODER)
    for callback in config["trainer"].get("callbacks", []):
        if callback["type"] == "label_catalogue":
            callback["path"] = "fixtures/schema/labels.json"
        if callback["type"] == "imitate_encoder":
            callback["encoder"].update(TINY_ENCODER, pretrained_file=None)
        if "reward" in callback:
            callback["reward"].update(FIXTURE_REWARD)
            callback["reward"].get("encoder", {}).update(model_name="fixtures/encoder")
            config["dataset_reader"]["labelled_path"] = FIXTURE_DATA["coreference"]
    return config


@pytest.mark.parametrize(
    "path", sorted(CONFIGS.rglob("*.jsonnet")), ids=lambda p: str(p.relative_to(CONFIGS))
)
def test_every_config_builds_and_takes_a_batch(path, tmp_path):
    config = on_the_tiny_encoder(path)
    for key in config.keys() & {"train_data_path", "validation_data_path", "test_data_path"}:
        config[key] = fixture_data(config["dataset_reader"], config[key])
    config["model"].get("encoder", {}).pop("pretrained_file", None)
    if config["model"].pop("pretrained_file", None):
        del config["vocabulary"]
        config.pop("datasets_for_vocab_creation", None)
    for key in ("distributed", "include_in_archive", "random_seed", "numpy_seed", "pytorch_seed"):
        config.pop(key, None)
    config["trainer"]["cuda_device"] = -1
    trainer = TrainModel.from_params(
        Params(config), serialization_dir=str(tmp_path), local_rank=0
    ).trainer
    for callback in trainer._callbacks:
        if isinstance(callback, LabelCatalogue):
            callback.on_start(trainer)
    assert trainer.model(**next(iter(trainer.data_loader)))["loss"].isfinite()
