"""The weights of a BERT-style transformer's layers, for the two paths that run them faster."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor

from erica_plugins.encoding.thinning import kept_inputs

_SAME_LAYERS = {"bert", "roberta", "xlm-roberta"}

Layers = Callable[[Tensor, Tensor], Tensor]
"""From embedded windows, and the mask of their real pieces, to the last layer's output."""


class Affine(NamedTuple):
    weight: Tensor
    bias: Tensor


class Layer(NamedTuple):
    query_key_value: Affine
    attended: Affine
    first_norm: Affine
    widen: Affine
    narrow: Affine
    second_norm: Affine

    def heads(self, pretrained_heads: int) -> int:
        hidden, read = self.attended.weight.shape
        return pretrained_heads * read // hidden


def has_bert_layers(config: Any) -> bool:
    return (
        config.model_type in _SAME_LAYERS and config.hidden_act == "gelu" and not config.is_decoder
    )


def merged_layers(transformer: Any, dtype: torch.dtype = torch.float32) -> Iterator[Layer]:
    """Adapters are added in, and gradients flow back to them. Norms stay in fp32.

    A thinned layer has only the heads and neurons that it reads.
    """

    def linears(reader: Any, *writers: Any) -> tuple[Affine, Affine]:
        kept = slice(None) if (mask := kept_inputs(reader)) is None else mask
        weights = [_weight(module)[kept].to(dtype) for module in writers]
        bias = torch.cat([module.bias[kept] for module in writers]).to(dtype)
        return (
            Affine(torch.cat(weights) if len(weights) > 1 else weights[0], bias),
            Affine(_weight(reader)[:, kept].to(dtype), reader.bias.to(dtype)),
        )

    for layer in transformer.encoder.layer:
        attention, attended = layer.attention.self, layer.attention.output
        yield Layer(
            *linears(attended.dense, attention.query, attention.key, attention.value),
            Affine(attended.LayerNorm.weight, attended.LayerNorm.bias),
            *linears(layer.output.dense, layer.intermediate.dense),
            Affine(layer.output.LayerNorm.weight, layer.output.LayerNorm.bias),
        )


def _weight(module: Any) -> Tensor:
    if getattr(module, "merged", True):
        return module.weight
    # Our adapters have a scale of 1.
    return module.weight.addmm(module.lora_B["default"].weight, module.lora_A["default"].weight)
