"""Models on exported encoders: the same results, few imports, and never a stale cache."""

import os
import shutil
import subprocess
import sys

import pytest
import torch
from allennlp.common import file_utils
from allennlp.models import load_archive
from safetensors.torch import load_file, save_file

import erica_plugins
from erica_plugins.archives.packing import pack, unpacked
from erica_plugins.archives.slimming import slim_archive
from erica_plugins.encoding import encoder
from erica_plugins.encoding.exported import ExportedEncoder
from erica_plugins.encoding.runtime import export_cache
from erica_plugins.errors import InputError
from erica_plugins.extraction.loading import load_model
from erica_plugins.relations.model import RelationExtractor
from erica_plugins.text.segmentation import from_text

TEXT = "Ilsa Voss founded Kelvar in Orvale, and she left it."
NAME = "model.encoder.model_name"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(file_utils, "CACHE_ROOT", tmp_path)
    monkeypatch.setattr(export_cache, "_SETTLED_NANOSECONDS", 0)
    return tmp_path / "onnx"


@pytest.fixture(scope="module")
def slim(relation_archive, tmp_path_factory):
    path = tmp_path_factory.mktemp("slim") / "slim.tar.gz"
    slim_archive(relation_archive, path)
    return path


@torch.no_grad()
def vectors(model):
    return model.encoder.encode([from_text(TEXT)])[0].pieces


def quick(archive, **overrides):
    return load_model(str(archive), RelationExtractor, -1, overrides)


@pytest.mark.parametrize("archive", ["slim", "relation_archive", "relation_run"])
def test_a_second_start_builds_no_transformer(request, archive, cache, monkeypatch):
    path = request.getfixturevalue(archive)
    path = path[1] if archive == "relation_run" else path
    whole = load_archive(path).model
    whole.eval().encoder.merge_adapters()
    first = quick(path)
    monkeypatch.setattr(encoder, "load_pretrained", pytest.fail)
    for model in (first, quick(path)):
        assert torch.equal(vectors(model), vectors(whole))
        assert model.annotate([from_text(TEXT)], 0) == whole.annotate([from_text(TEXT)], 0)


def test_an_encoder_changed_in_place_is_noticed(slim, cache, tmp_path):
    copy = shutil.copytree("fixtures/encoder", tmp_path / "copy")
    quick(slim, **{NAME: str(copy)})
    before, weights = os.stat(file := copy / "model.safetensors"), load_file(file)  # noqa: PTH116
    weights["encoder.layer.0.output.dense.weight"][3, 4] += 0.001
    save_file(weights, other := tmp_path / "other", metadata={"format": "pt"})
    file.write_bytes(other.read_bytes())
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size
    with pytest.raises(InputError, match=r"slim\.tar\.gz: .*copy is not the encoder"):
        quick(slim, **{NAME: str(copy)})


def test_other_adapters_or_settings_get_their_own_export(slim, cache, tmp_path):
    before = vectors(quick(slim))
    with unpacked(slim) as folder:
        weights = torch.load(file := f"{folder}/weights.th")
        torch.save({k: v + 0.1 if "lora_B" in k else v for k, v in weights.items()}, file)
        pack(folder, tmp_path / "other.tar.gz")
    assert not torch.equal(vectors(quick(tmp_path / "other.tar.gz")), before)
    for setting in ({"model.encoder.window": 8}, {"model.encoder.reduced_precision": True}):
        assert not torch.equal(vectors(quick(slim, **setting)), before)
    assert torch.equal(vectors(quick(slim)), before)


def test_a_damaged_or_unwritable_cache_changes_nothing(slim, cache):
    before = vectors(quick(slim))
    for file in cache.iterdir():
        content = bytearray(file.read_bytes())
        content[len(content) * 3 // 4] ^= 1
        file.write_bytes(content)
    assert torch.equal(vectors(quick(slim)), before)
    shutil.rmtree(cache)
    cache.write_text("a file in the folder's place")
    assert torch.equal(vectors(quick(slim)), before)


@pytest.mark.parametrize("setting", ["model.absent.size", "model.classifier.projection_dim"])
def test_an_override_that_does_not_fit_is_an_input_error(slim, setting):
    quick(slim)
    with pytest.raises(InputError, match=rf"(?s)slim\.tar\.gz: .*{setting.split('.')[1]}"):
        quick(slim, **{setting: 3})


def test_the_untuned_path_has_the_transformer_itself(slim):
    assert not isinstance(quick(slim, **{"model.encoder.tuned": False}).encoder, ExportedEncoder)


@pytest.mark.parametrize("wanted", [None, False])
def test_the_bundled_models_share_a_tokenizer_and_a_precision(wanted):
    overrides = "" if wanted is None else '{"model.encoder.reduced_precision": false}'
    extractor = erica_plugins.load(overrides=overrides)
    ours, resolvers = extractor._model.encoder, extractor._resolver.encoder
    assert ours.to_pieces is resolvers.to_pieces
    assert ours.reduced_precision is resolvers.reduced_precision is (wanted is None)


def test_extract_imports_only_what_it_uses():
    erica_plugins.load()
    command = [sys.executable, "-X", "importtime", "-m", "allennlp", "extract", "-"]
    done = subprocess.run(command, input=TEXT, capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines() if line.strip()}
    assert "founded by" in done.stdout and "torch" in imported
    slow = {"transformers", "peft", "scipy", "sklearn", "cached_path", "onnx", "duckdb"}
    assert not imported & {*slow, "erica_plugins._components", "allennlp.training.optimizers"}
