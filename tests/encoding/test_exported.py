import pickle

import pytest
import torch
from allennlp.common import file_utils

from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.exported import ExportedEncoder, export_of
from erica_plugins.encoding.quick_start import exported_encoder, frozen_encoder
from erica_plugins.encoding.runtime import export_cache
from tests.encoding.runtime.test_runtimes import TEXTS, read, trained, tuned
from tests.encoding.test_loading import FAMILIES, write_encoder


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(file_utils, "CACHE_ROOT", tmp_path)
    return tmp_path / "onnx"


@pytest.mark.parametrize("int8", [False, True])
@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_an_exported_encoder_gives_the_very_same_vectors(family, int8, roberta_folder):
    name = roberta_folder if family == "roberta" else "fixtures/encoder"
    encoder = tuned(trained(name, reduced_precision=int8, marker_pairs=1))
    encoder.new_markers.weight.data += 1
    exported = pickle.loads(pickle.dumps(ExportedEncoder(export_of(encoder), str(name))))
    texts = [*TEXTS, [list(exported.markers[0])], exported.to_pieces(["Ilsa", "[SEP]", "</s>"])]
    assert texts[-1] == encoder.to_pieces(["Ilsa", "[SEP]", "</s>"])
    for options in ({}, {"prefixes": [[7]] * len(texts), "segments": True}):
        assert torch.equal(read(exported, texts, **options), read(encoder, texts, **options))


def test_the_frozen_encoder_has_no_adapters_and_is_of_the_same_kind():
    encoder, plain = tuned(trained()), DocumentEncoder("fixtures/encoder", frozen=True)
    for like in (encoder, ExportedEncoder(export_of(encoder), encoder.source)):
        frozen = frozen_encoder(like)
        assert type(frozen) is type(like) and torch.equal(read(frozen), read(plain))


def test_other_layers_than_berts_have_no_export(tmp_path):
    source = write_encoder(tmp_path / "source", "distilbert", **FAMILIES["distilbert"])
    assert exported_encoder(lambda: DocumentEncoder(source), source, {}) is None
    assert exported_encoder(pytest.fail, source, {}) is None


def test_a_file_is_hashed_once_it_has_settled_and_then_no_more(tmp_path, cache, monkeypatch):
    (file := tmp_path / "weights").write_bytes(b"abc")
    digest = export_cache.file_digest(file)
    assert digest.startswith("ba7816bf") and not cache.exists()
    monkeypatch.setattr(export_cache, "_SETTLED_NANOSECONDS", 0)
    export_cache.file_digest(file)
    monkeypatch.setattr(export_cache.hashlib, "file_digest", pytest.fail)
    assert export_cache.file_digest(file) == digest
