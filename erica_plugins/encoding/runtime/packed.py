"""Training in bf16 on a CPU, where moving activations costs more than multiplying them.

Beside autocast over peft's layers, this merges the adapters once a step, never casts between
layers, and pads for attention alone.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import dropout, gelu, layer_norm, linear, pad

from erica_plugins.encoding.runtime.layers import Affine, merged_layers

# A CPU compiles and keeps bf16 kernels for each new shape, so few shapes are used.
_ROWS_MULTIPLE = 32


class PackedLayers:
    """Holds the weights of one training step."""

    def __init__(self, transformer: Any, dtype: torch.dtype = torch.bfloat16) -> None:
        self._config = transformer.config
        self._dtype = dtype
        self._layers = list(merged_layers(transformer, dtype))

    def __call__(self, embedded: Tensor, mask: Tensor) -> Tensor:
        """(windows, pieces, hidden) and (windows, pieces) to (windows, pieces, hidden)"""
        real = mask.flatten().nonzero()[:, 0]
        packing = pad(real, (0, -len(real) % _ROWS_MULTIPLE))
        unpacking = mask.flatten().cumsum(0) - 1
        bias = None if mask.all() else mask[:, None, None].to(self._dtype).log()

        def unpack(rows: Tensor) -> Tensor:
            return rows.index_select(0, unpacking).unflatten(0, mask.shape)

        rows = embedded.flatten(0, 1).index_select(0, packing).to(self._dtype)
        for layer in self._layers:
            heads = layer.heads(self._config.num_attention_heads)
            context = self._attend(unpack(linear(rows, *layer.query_key_value)), bias, heads)
            attended = linear(context.index_select(0, packing), *layer.attended)
            rows = self._add(rows, attended, layer.first_norm)
            changed = linear(gelu(linear(rows, *layer.widen)), *layer.narrow)
            rows = self._add(rows, changed, layer.second_norm)
        return unpack(rows.float())

    def _attend(self, projected: Tensor, bias: Tensor | None, count: int) -> Tensor:
        """(windows, pieces, 3 * hidden) to (windows * pieces, hidden)

        It is spelt out because the backward pass of fused attention is slow in bf16.
        """
        heads = projected.unflatten(2, (3, count, -1))
        query, key, value = heads.permute(2, 0, 3, 1, 4).contiguous()
        scores = (query * query.shape[-1] ** -0.5) @ key.mT
        weights = (scores if bias is None else scores.add_(bias)).softmax(-1)
        weights = dropout(weights, self._config.attention_probs_dropout_prob)
        return (weights @ value).transpose(1, 2).flatten(2).flatten(0, 1)

    def _add(self, rows: Tensor, change: Tensor, norm: Affine) -> Tensor:
        total = rows + dropout(change, self._config.hidden_dropout_prob)
        return layer_norm(total, total.shape[1:], *norm, self._config.layer_norm_eps)
