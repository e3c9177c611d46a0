"""Runs a transformer's layers on ONNX Runtime, on a CPU."""

import hashlib
import os
import platform
import threading
from itertools import islice
from typing import Any

import torch
from torch import Tensor

from erica_plugins.encoding.runtime.export_cache import cached_export
from erica_plugins.encoding.runtime.layers import merged_layers
from erica_plugins.encoding.runtime.onnx_graph import GRAPH_VERSION, GraphSettings, serialized_graph
from erica_plugins.parallel.overlap import free_threads

# ONNX Runtime reports its use to its makers, unless it finds this as it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_EXPORT_LOCK = threading.Lock()


class GraphLayers:
    """Threads may share one. In int8 it takes one window at a time, with no padding.

    int8 scales its activations by their largest value, so a batch would change the results.
    """

    def __init__(self, graph: bytes, int8: bool) -> None:
        self._graph = graph
        self._int8 = int8
        self._sessions: dict[int, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_sessions": {}}  # A session cannot be pickled.

    def __call__(self, embedded: Tensor, mask: Tensor) -> Tensor:
        inputs = {"embedded": embedded.detach().numpy()}
        if not self._int8:
            inputs["mask"] = mask[:, None, None].repeat(1, 1, mask.shape[1], 1).numpy()
        return torch.from_numpy(self._session(free_threads()).run(None, inputs)[0])

    def _session(self, threads: int) -> Any:
        """A session's number of threads is fixed, so there is one for each number in use."""
        with _EXPORT_LOCK:
            if threads not in self._sessions:
                self._sessions[threads] = _start(self._load_graph(), threads)
            return self._sessions[threads]

    def _load_graph(self) -> bytes:
        return self._graph


class OnnxLayers(GraphLayers):
    """The layers of a transformer, whose weights are exported at the first call.

    With a `count`, only that many from the bottom.
    """

    def __init__(self, transformer: Any, int8: bool, count: int | None = None) -> None:
        super().__init__(b"", int8)
        self._transformer = transformer
        self._count = count

    def _load_graph(self) -> bytes:
        return _cached_graph(self._transformer, self._int8, self._count)


@torch.no_grad()
def graph_of(transformer: Any, int8: bool, count: int | None = None) -> bytes:
    layers = islice(merged_layers(transformer), count)
    return serialized_graph(layers, _settings(transformer, int8))


def _start(graph: bytes, threads: int) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # For a program that loaded it before us.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads that spin would take the cores from the heads, which run in PyTorch.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Memory would otherwise be planned, and kept, for each length of input.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        # On a CPU the fused sum and norm takes five times as long as the two apart.
        disabled_optimizers=["SkipLayerNormFusion"],
    )


@torch.no_grad()
def _cached_graph(transformer: Any, int8: bool, count: int | None) -> bytes:
    digest = hashlib.sha256(repr((GRAPH_VERSION, _settings(transformer, int8))).encode())
    for layer in islice(merged_layers(transformer), count):
        for tensor in (tensor for affine in layer for tensor in affine):
            digest.update(repr(tensor.shape).encode())
            digest.update(tensor.detach().contiguous().numpy().data)
    return cached_export(digest.hexdigest(), lambda: graph_of(transformer, int8, count))


def _settings(transformer: Any, int8: bool) -> GraphSettings:
    config, bits = transformer.config, weight_bits() if int8 else None
    return GraphSettings(config.num_attention_heads, config.layer_norm_eps, bits)


def weight_bits() -> int:
    """Without VNNI, an x86 CPU sums products in 16 bits, which 8-bit weights can overflow."""
    capabilities = torch.cpu.get_capabilities()
    has_vnni = any(capabilities.get(name) for name in ("avx512_vnni", "avx_vnni"))
    return 7 if platform.machine().lower() in ("x86_64", "amd64") and not has_vnni else 8
