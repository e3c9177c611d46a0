"""The faster paths against transformers' own layers, and the cache of exports."""

import os
import pickle
import runpy
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import onnx
import pytest
import torch
from allennlp.common import file_utils

from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.runtime import onnx_layers
from erica_plugins.encoding.runtime.export_cache import cached_export
from erica_plugins.encoding.runtime.layers import merged_layers
from erica_plugins.encoding.runtime.onnx_graph import GraphSettings, serialized_graph
from erica_plugins.encoding.runtime.packed import PackedLayers
from erica_plugins.parallel.overlap import free_threads, overlapped

TEXTS = [[[5 + n % 90] for n in range(length)] for length in (1, 17, 20, 150)]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(file_utils, "CACHE_ROOT", tmp_path)
    return tmp_path / "onnx"


def trained(name="fixtures/encoder", **settings):
    torch.manual_seed(0)
    encoder = DocumentEncoder(str(name), adapter_rank=2, dropout=0, attention_dropout=0, **settings)
    for name, weight in encoder.named_parameters():
        if "lora_B" in name or name.endswith("bias"):
            torch.nn.init.normal_(weight, std=0.1)
    return encoder


@torch.no_grad()
def read(encoder, texts=TEXTS, **options):
    return torch.cat([vectors.pieces for vectors in encoder(texts, **options)])


def tuned(encoder):
    encoder.eval().merge_adapters()
    return encoder


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_onnx_in_fp32_gives_what_pytorch_does(family, roberta_folder, cache):
    name = roberta_folder if family == "roberta" else "fixtures/encoder"
    options = {"prefixes": [[7]] * len(TEXTS), "segments": True}
    expected = read(tuned(trained(name, tuned=False)), **options)
    assert not cache.exists()
    torch.testing.assert_close(read(tuned(trained(name)), **options), expected, atol=1e-4, rtol=0)
    assert len(list(cache.iterdir())) == 1


def test_int8_is_close_and_does_not_depend_on_the_batch():
    encoder = tuned(trained(reduced_precision=True))
    together, exact = read(encoder), read(trained())
    assert 1e-4 < (together - exact).norm() / exact.norm() < 0.05
    assert torch.equal(together, torch.cat([read(encoder, [text]) for text in TEXTS]))


def test_an_export_is_made_once_and_never_outlives_its_weights(monkeypatch):
    exports, export = [], onnx_layers.serialized_graph
    monkeypatch.setattr(onnx_layers, "serialized_graph", lambda *a: exports.append(1) or export(*a))
    encoder = tuned(trained())
    before = read(encoder)
    assert torch.equal(read(tuned(trained())), before) and len(exports) == 1
    assert torch.equal(read(pickle.loads(pickle.dumps(encoder))), before)
    encoder.load_state_dict({name: 2 * value for name, value in encoder.state_dict().items()})
    changed = read(encoder)
    assert not torch.allclose(changed, before, atol=1e-3)
    torch.testing.assert_close(read(tuned(encoder)), changed, atol=1e-4, rtol=0)
    assert len(exports) == 2


@pytest.mark.parametrize("damage", ["cut", "empty", "flipped", "stale"])
def test_a_damaged_or_stale_export_is_made_again(damage, cache):
    for key in ("key", "other"):
        cached_export(key, (key * 100).encode)
    whole = (cache / "key").read_bytes()
    stale = (cache / "other").read_bytes()
    damaged = {"cut": whole[:-1], "empty": b"", "flipped": whole[:-1] + b"?", "stale": stale}
    (cache / "key").write_bytes(damaged[damage])
    assert cached_export("key", lambda: b"new") == b"new"
    assert cached_export("key", pytest.fail) == b"new"


def test_writers_of_one_export_do_not_disturb_each_other(cache):
    content, barrier = b"graph" * 500_000, threading.Barrier(4)

    def export():
        barrier.wait(10)
        return content

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(cached_export, ["key"] * 4, [export] * 4)) == {content}
    assert cached_export("key", pytest.fail) == content and len(list(cache.iterdir())) == 1


def test_a_cache_that_cannot_be_written_stops_nothing(cache):
    cache.write_text("a file in the folder's place")
    assert cached_export("key", lambda: b"graph") == b"graph"


def test_packed_layers_give_the_same_values_and_gradients():
    model = trained().transformer
    ids = torch.tensor([[2, 9, 8, 7, 3], [2, 6, 3, 0, 0]])
    mask, direction = ids > 0, torch.randn(8, 32)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    packed = PackedLayers(model, torch.float32)(model.embeddings(ids), mask)[mask]
    plain = model(ids, attention_mask=mask).last_hidden_state[mask]
    ours, theirs = ((y, torch.autograd.grad(y, weights, direction)) for y in (packed, plain))
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("bf16", [False, True])
def test_recomputing_gives_the_same_gradients(bf16):
    def gradients(recompute):
        encoder = trained(recompute=recompute, bf16_training=bf16, marker_pairs=1)
        vectors = encoder([*TEXTS, [list(encoder.markers[0])]])
        sum(v.pieces[:, 0].sum() for v in vectors).backward()
        assert encoder.new_markers.weight.grad.any()
        return [weight.grad for weight in encoder.parameters() if weight.requires_grad]

    torch.testing.assert_close(gradients(True), gradients(False))


def test_overlapped_keeps_order_and_answers_before_more_input_comes():
    answered = threading.Event()

    def items():
        yield 0
        assert answered.wait(10)
        yield from range(1, 50)
        raise ValueError("bad record")

    results = []
    with pytest.raises(ValueError, match="bad record"):
        for result in overlapped(str, items()):
            results.append(result)
            answered.set()
    assert results == list(map(str, range(50)))


@pytest.mark.skipif(os.cpu_count() < 2, reason="one core has one worker")
def test_busy_workers_share_the_threads_and_a_lone_one_has_them_all():
    both = threading.Barrier(2, timeout=10)

    def beside_the_other(_):
        both.wait()
        threads = free_threads(), torch.get_num_threads()
        both.wait()
        return threads

    before = torch.get_num_threads()
    torch.set_num_threads(4)
    try:
        assert list(overlapped(beside_the_other, range(2))) == [(2, 2), (2, 2)]
        assert list(overlapped(lambda _: free_threads(), range(1))) == [4]
        assert free_threads() == 4
    finally:
        torch.set_num_threads(before)


def test_telemetry_is_off_before_onnx_runtime_loads(monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)  # Importing it now would fail.
    runpy.run_path(onnx_layers.__file__)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_without_vnni_no_two_products_can_overflow_16_bits():
    with torch.no_grad():
        layers = merged_layers(trained().transformer)
        graph = onnx.load_from_string(serialized_graph(layers, GraphSettings(2, 1e-12, 7))).graph
    tables = [onnx.numpy_helper.to_array(table) for table in graph.initializer]
    weights = torch.cat([torch.tensor(t).long() for t in tables if t.dtype == "int8"])
    pairs = weights.unflatten(0, (-1, 2))
    assert 255 * pairs.sum(1).abs().max() < 2**15 and weights.abs().max() == 127
