import json
import shutil

import pytest
from allennlp.commands.train import train_model_from_file
from allennlp.models import load_archive
from safetensors.torch import load_file, save_file

from erica_plugins.archives.averaging import average_archives
from erica_plugins.archives.encoder_digest import EncoderDigest
from erica_plugins.archives.packing import pack, unpacked
from erica_plugins.archives.slimming import slim_archive
from erica_plugins.errors import InputError

NAME = "model.encoder.model_name"


@pytest.fixture(scope="module")
def slim(relation_archive, tmp_path_factory):
    path = tmp_path_factory.mktemp("slim") / "slim.tar.gz"
    slim_archive(relation_archive, path)
    return path


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree("fixtures/encoder", tmp_path / "copy")


@pytest.fixture
def retrained(copy):
    weights = load_file(copy / "model.safetensors")
    weights["encoder.layer.0.output.dense.weight"][3, 4] += 0.001
    save_file(weights, copy / "model.safetensors")
    return copy


def test_the_same_encoder_is_taken_from_any_folder(slim, copy):
    assert load_archive(slim, overrides={NAME: str(copy)}).model.encoder.source == str(copy)


def test_other_weights_are_refused(slim, retrained):
    with pytest.raises(InputError, match=r"slim\.tar\.gz: .*copy is not the encoder .* weights"):
        load_archive(slim, overrides={NAME: str(retrained)})


def test_another_vocabulary_is_refused(slim, copy):
    tokenizer = json.loads((copy / "tokenizer.json").read_text())
    pieces = tokenizer["model"]["vocab"]
    pieces["a"], pieces["b"] = pieces["b"], pieces["a"]
    (copy / "tokenizer.json").write_text(json.dumps(tokenizer))
    with pytest.raises(InputError, match="its vocabulary differs"):
        load_archive(slim, overrides={NAME: str(copy)})


@pytest.mark.parametrize("setting", ["model.pretrained_file", "model.encoder.pretrained_file"])
@pytest.mark.parametrize("start", ["slim", "relation_archive"])
def test_training_does_not_go_on_over_another_encoder(request, retrained, tmp_path, setting, start):
    overrides = {setting: str(request.getfixturevalue(start)), NAME: str(retrained)}
    with pytest.raises(InputError, match="copy is not the encoder that this model was trained on"):
        train_model_from_file("fixtures/docred/experiment.jsonnet", tmp_path / "run", overrides)


def test_archives_of_different_encoders_are_not_averaged(
    slim, relation_archive, retrained, tmp_path
):
    average_archives([slim, relation_archive], tmp_path / "mean.tar.gz")
    with unpacked(slim) as folder:
        EncoderDigest.of_source(str(retrained)).write(folder)
        pack(folder, tmp_path / "other.tar.gz")
    with pytest.raises(InputError, match="their pretrained encoders differ"):
        average_archives([slim, tmp_path / "other.tar.gz"], tmp_path / "mean.tar.gz")


def test_slimming_again_gives_a_released_archive_its_digest(retrained, tmp_path):
    slim_archive("fixtures/released/relations.tar.gz", tmp_path / "again.tar.gz")
    with pytest.raises(InputError, match="its weights differ"):
        load_archive(tmp_path / "again.tar.gz", overrides={NAME: str(retrained)})
