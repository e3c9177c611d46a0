import io
import json
import pickle
import socket
import sys
import tarfile
from pathlib import Path

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from erica_plugins.archives.averaging import average_archives
from erica_plugins.archives.slimming import slim_archive
from erica_plugins.archives.starting import weights_and_vocabulary
from erica_plugins.errors import InputError
from tests.helpers import assert_same_output, docred_fixture


@pytest.fixture
def members(relation_archive):
    with tarfile.open(relation_archive) as tar:
        return {m.name: tar.extractfile(m).read() for m in tar if m.isfile()}


@pytest.fixture
def load(tmp_path):
    def pack_and_load(members, *entries):
        with tarfile.open(tmp_path / "changed.tar.gz", "w:gz") as tar:
            for name, content in members.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(content)
                tar.addfile(entry, io.BytesIO(content))
            for entry in entries:
                tar.addfile(entry)
        return load_archive(tmp_path / "changed.tar.gz")

    return pack_and_load


def with_config(members, **settings):
    return members | {
        "config.json": json.dumps(json.loads(members["config.json"]) | settings).encode()
    }


def with_weights(members, state):
    buffer = io.BytesIO()
    torch.save(state, buffer)
    return members | {"weights.th": buffer.getvalue()}


def test_an_archive_needs_no_network_and_not_its_encoders_origin(relation_archive, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda *args: attempts.append(args))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **_: attempts.append(args))
    overrides = {"model.encoder.model_name": "/no/such/folder"}
    predictor = Predictor.from_path(relation_archive, overrides=overrides)
    assert predictor.predict_json(docred_fixture()[0])["relations"]
    assert attempts == []


def test_a_slim_archive_takes_its_encoder_from_a_folder(
    allennlp, relation_archive, relation_predictor, tmp_path
):
    slim = tmp_path / "slim.tar.gz"
    allennlp("slim-archive", relation_archive, slim)
    assert slim.stat().st_size < relation_archive.stat().st_size / 2
    record = docred_fixture()[0]
    output = Predictor.from_path(slim).predict_json(record)
    assert_same_output(output, relation_predictor.predict_json(record), tolerance=1e-2)
    with pytest.raises(InputError, match="the encoder folder /no/such/folder does not exist"):
        load_archive(slim, overrides={"model.encoder.model_name": "/no/such/folder"})


def test_a_newer_format_is_refused(members, load):
    assert json.loads(members["meta.json"])["erica_format"] == 1
    with pytest.raises(InputError, match="has format version 2"):
        load(members | {"meta.json": b'{"version": "2.10.1", "erica_format": 2}'})


@pytest.mark.parametrize("part", ["lora_A", "classifier.bias", "threshold"])
def test_a_missing_learned_weight_is_an_error(members, load, part):
    state = torch.load(io.BytesIO(members["weights.th"]))
    del state[next(name for name in state if part in name)]
    with pytest.raises(ConfigurationError, match=f"Missing keys: .*{part}"):
        load(with_weights(members, state))


def test_files_cannot_leave_the_archive(members, load, tmp_path):
    with pytest.raises(InputError, match="not a plain file inside the archive"):
        load(members | {str(tmp_path / "escaped"): b"x"})
    link = tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
    with pytest.raises(InputError, match="not a plain file inside the archive"):
        load(members | {"../escaped": b"x"})
    with pytest.raises(InputError, match="link is not a plain file"):
        load(members, link)
    assert not (tmp_path / "escaped").exists()


def test_pickled_code_does_not_run(members, load, tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    with pytest.raises((InputError, pickle.UnpicklingError)):
        load(with_weights(members, Touch()))
    assert not (tmp_path / "ran").exists()


def test_a_named_module_is_not_imported(members, load, tmp_path, monkeypatch):
    (tmp_path / "named_by_archive.py").write_text("Reader = None")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ConfigurationError):
        load(with_config(members, dataset_reader={"type": "named_by_archive.Reader"}))
    assert "named_by_archive" not in sys.modules


def test_a_named_function_is_not_called(members, load, tmp_path):
    reader = {"type": "os.mkdir", "path": str(tmp_path / "ran")}
    with pytest.raises(ConfigurationError):
        load(with_config(members, dataset_reader=reader))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (b'{"tokenizer_kwargs": {"trust_remote_code": true}}', "trust_remote_code would run code"),
        (b'{"tokenizer": {"language": "some_package"}}', "language 'some_package'"),
        (b'{"model": importstr "meta.json"}', "Expecting value"),
    ],
)
def test_a_config_is_only_data(members, load, config, message):
    with pytest.raises(InputError, match=f"config.json: {message}"):
        load(members | {"config.json": config})


@pytest.mark.parametrize("name", ["relations", "coref"])
def test_an_archive_of_the_first_release_gives_what_it_gave_then(name):
    expected = json.loads(Path("fixtures/released/outputs.json").read_text())[name]
    output = Predictor.from_path(f"fixtures/released/{name}.tar.gz").predict(text=expected["text"])
    if name == "coref":
        # Links have scores now, and rewriting no longer turns "her" into a firm.
        for mention in (m for entity in output["entities"] for m in entity["mentions"]):
            assert 0 < mention.pop("score") <= 1
        assert expected.pop("resolved").endswith("Tobin met Kelvar.")
        assert (
            output.pop("resolved") == "Ilsa Voss founded Kelvar. Ilsa Voss left it. Tobin met her."
        )
    assert_same_output({"relations": []} | output, {"relations": []} | expected)


@pytest.mark.parametrize("place", [0.001, 0.2, 0.5, 0.9, 0.99999])
def test_a_flipped_bit_is_refused(relation_archive, tmp_path, place):
    content = bytearray(relation_archive.read_bytes())
    content[min(int(place * len(content)), len(content) - 5)] ^= 1
    (tmp_path / "flipped.tar.gz").write_bytes(content)
    with pytest.raises(InputError, match=r"flipped\.tar\.gz: not a whole model archive"):
        load_archive(tmp_path / "flipped.tar.gz")


@pytest.mark.parametrize("name", ["weights.th", "encoder/model.safetensors"])
@pytest.mark.parametrize("kept", [0, 2, 1000, -10])
def test_cut_weights_are_named(members, load, name, kept):
    with pytest.raises(InputError, match=r"changed\.tar\.gz: (weights\.th|cannot load .*encoder)"):
        load(members | {name: members[name][:kept]})


def test_every_reader_of_weights_refuses_cut_ones(members, load, tmp_path):
    with pytest.raises(InputError):
        load(members | {"weights.th": members["weights.th"][:1000]})
    cut, output = tmp_path / "changed.tar.gz", tmp_path / "out.tar.gz"
    for read in (
        lambda: slim_archive(cut, output),
        lambda: average_archives([cut, cut], output),
        lambda: weights_and_vocabulary(cut),
    ):
        with pytest.raises(InputError, match=r"changed\.tar\.gz: weights\.th: .* cut off"):
            read()
