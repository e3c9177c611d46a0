"""Writes a transformer's layers as a graph of ONNX Runtime's fused operators.

Tracing the PyTorch model takes far longer, and gives a graph whose attention is not fused.
The embeddings stay in PyTorch, where they cost next to nothing.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from erica_plugins.encoding.runtime.layers import Affine, Layer

GRAPH_VERSION = 3
"""Raise it with any change here, so that cached graphs are not used."""

_FUSED = "com.microsoft"


class GraphSettings(NamedTuple):
    heads: int
    epsilon: float
    weight_bits: int | None
    """`None` keeps fp32. With 7, each two neighbouring weights together have the range of 8."""


def serialized_graph(layers: Iterable[Layer], settings: GraphSettings) -> bytes:
    """Its input `embedded` is (windows, pieces, hidden). In fp32 it also takes `mask`."""
    from onnx import TensorProto, helper

    graph = _Graph(settings)
    rows = "embedded"
    for layer in layers:
        rows = graph.layer(rows, layer)
    inputs = [helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["w", "p", "h"])]
    if not settings.weight_bits:
        inputs.append(helper.make_tensor_value_info("mask", TensorProto.BOOL, ["w", 1, "p", "p"]))
    output = helper.make_tensor_value_info(rows, TensorProto.FLOAT, ["w", "p", "h"])
    return helper.make_model(
        helper.make_graph(graph.nodes, "layers", inputs, [output], graph.weights),
        opset_imports=[helper.make_opsetid("", 23), helper.make_opsetid(_FUSED, 1)],
        ir_version=11,
    ).SerializeToString()


class _Graph:
    def __init__(self, settings: GraphSettings) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []
        self._settings = settings

    def layer(self, rows: str, layer: Layer) -> str:
        parts = zip(*(part.chunk(3) for part in layer.query_key_value), strict=True)
        projected = [self._linear(rows, *part) for part in parts]
        context = self._attend(projected, layer.heads(self._settings.heads))
        rows = self._add(rows, self._linear(context, *layer.attended), layer.first_norm)
        # The approximation by tanh is off by under 0.001, far less than int8's rounding.
        gelu = "FastGelu" if self._settings.weight_bits else "Gelu"
        wide = self._node(gelu, self._widen(rows, layer), domain=_FUSED)
        return self._add(rows, self._narrow(wide, layer.narrow), layer.second_norm)

    def _attend(self, projected: list[str], heads: int) -> str:
        if self._settings.weight_bits:  # With no mask this one works in blocks, which is faster.
            return self._node("MultiHeadAttention", *projected, num_heads=heads, domain=_FUSED)
        return self._node("Attention", *projected, "mask", q_num_heads=heads, kv_num_heads=heads)

    def _widen(self, rows: str, layer: Layer) -> str:
        """The few channels that the norm makes large would use up int8's range, so they shrink."""
        if not self._settings.weight_bits:
            return self._linear(rows, *layer.widen)
        gains = layer.first_norm.weight.abs()
        sizes = (gains / gains.median()).clamp(1, 4) ** 2
        evened = self._node("Mul", rows, 1 / sizes)
        return self._linear(evened, layer.widen.weight * sizes, layer.widen.bias)

    def _narrow(self, rows: str, affine: Affine) -> str:
        """A few pieces, such as `[CLS]`, are far larger than the rest, so each has its scale."""
        if not self._settings.weight_bits:
            return self._linear(rows, *affine)
        peaks = self._node("Max", self._node("ReduceMax", rows, torch.tensor([-1])), torch.ones(1))
        product = self._linear(
            self._node("Mul", rows, self._node("Reciprocal", peaks)), affine.weight
        )
        return self._node("Add", self._node("Mul", product, peaks), affine.bias)

    def _add(self, rows: str, change: str, norm: Affine) -> str:
        total = self._node("Add", rows, change)
        return self._node("LayerNormalization", total, *norm, epsilon=self._settings.epsilon)

    def _linear(self, rows: str, weight: Tensor, bias: Tensor | str = "") -> str:
        if not (bits := self._settings.weight_bits):
            return self._node("Add", self._node("MatMul", rows, weight.T), bias)
        scales = _largest(weight, in_pairs=bits < 8).clamp(min=1e-12) / 127
        whole = (weight.T / scales).round().char()
        return self._node("DynamicQuantizeMatMul", rows, whole, scales, "", bias, domain=_FUSED)

    def _node(self, kind: str, *inputs: str | Tensor, **options: Any) -> str:
        from onnx import helper

        names = [value if isinstance(value, str) else self._weight(value) for value in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **options))
        return output

    def _weight(self, tensor: Tensor) -> str:
        from onnx import numpy_helper

        name = f"weight{len(self.weights)}"
        self.weights.append(numpy_helper.from_array(np.ascontiguousarray(tensor.detach()), name))
        return name


def _largest(weight: Tensor, in_pairs: bool) -> Tensor:
    """For each output, the largest weight, or the largest sum of two neighbours of one sign."""
    if not in_pairs:
        return weight.abs().amax(1)
    # Without VNNI, the products of inputs 0 and 1, 2 and 3, and so on are summed in 16 bits.
    pairs = torch.nn.functional.pad(weight, (0, weight.shape[1] % 2)).unflatten(1, (-1, 2))
    return torch.maximum(pairs.abs().amax(2), pairs.sum(2).abs()).amax(1)
