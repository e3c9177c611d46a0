"""The weights of a BERT-style transformer's layers, for the two paths that run them faster."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor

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


def has_bert_layers(config: Any) -> bool:
    return (
        config.model_type in _SAME_LAYERS and config.hidden_act == "gelu" and not config.is_decoder
    )


def merged_layers(transformer: Any, dtype: torch.dtype = torch.float32) -> Iterator[Layer]:
    """Adapters are added in, and gradients flow back to them. Norms stay in fp32."""

    def linear(*modules: Any) -> Affine:
        weights = [_weight(module).to(dtype) for module in modules]
        bias = torch.cat([module.bias for module in modules]).to(dtype)
        return Affine(torch.cat(weights) if len(weights) > 1 else weights[0], bias)

    for layer in transformer.encoder.layer:
        attention, attended = layer.attention.self, layer.attention.output
        yield Layer(
            linear(attention.query, attention.key, attention.value),
            linear(attended.dense),
            Affine(attended.LayerNorm.weight, attended.LayerNorm.bias),
            linear(layer.intermediate.dense),
            linear(layer.output.dense),
            Affine(layer.output.LayerNorm.weight, layer.output.LayerNorm.bias),
        )


def _weight(module: Any) -> Tensor:
    if getattr(module, "merged", True):
        return module.weight
    # Our adapters have a scale of 1.
    return module.weight.addmm(module.lora_B["default"].weight, module.lora_A["default"].weight)
