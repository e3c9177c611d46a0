"""Takes windows through the transformer: in which groups, at which precision, on which runtime."""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from erica_plugins.encoding.pieces import PieceTokenizer
from erica_plugins.encoding.runtime.groups import LEAST_FILL, by_length, padded, segment_numbers
from erica_plugins.encoding.runtime.layers import Layers, has_bert_layers
from erica_plugins.encoding.runtime.onnx_layers import OnnxLayers
from erica_plugins.encoding.runtime.packed import PackedLayers
from erica_plugins.encoding.runtime.split import SplitLayers


@dataclass
class Passes:
    """`DocumentEncoder` explains the settings."""

    transformer: Any
    tokenizer: PieceTokenizer
    window: int
    budget: int
    bf16_training: bool
    recompute: bool
    tuned: bool
    reduced_precision: bool
    is_fixed: bool = False
    """Whether the weights stay as they are, so that an export of them stays right."""
    frozen_layers: int = 0
    """How many layers at the bottom need no backward pass."""
    _exported: OnnxLayers = field(init=False)
    _split: SplitLayers | None = None

    def __post_init__(self) -> None:
        self.set_fixed(self.is_fixed)

    def set_fixed(self, is_fixed: bool) -> None:
        self.is_fixed = is_fixed
        self._exported = OnnxLayers(self.transformer, self.reduced_precision)

    def __call__(self, inputs: list[list[int]], segments: bool) -> list[Tensor]:
        """The transformer's output for each window, in the order given."""
        outputs: dict[int, Tensor] = {}
        layers = self._faster_layers()
        is_packed = isinstance(layers, PackedLayers)
        is_int8 = isinstance(layers, OnnxLayers) and self.reduced_precision
        least_fill = 0.5 if is_packed else LEAST_FILL
        for group in by_length(inputs, 0 if is_int8 else self.budget, least_fill):
            width = len(inputs[group[0]])
            if self._uses_bf16():
                # Kernels are compiled and kept for each new shape, so few shapes are used.
                width = min(width + -width % 8, self.window)
            rows = [inputs[index] for index in group]
            ids = padded(rows, width, self.tokenizer.padding_id).to(self.transformer.device)
            if self.recompute and torch.is_grad_enabled():
                vectors = checkpoint(self._transform, ids, segments, layers, use_reentrant=False)
            else:
                vectors = self._transform(ids, segments, layers)
            outputs.update(zip(group, vectors, strict=True))
        return [outputs[index] for index in range(len(inputs))]

    def precision(self) -> torch.autocast:
        return torch.autocast(self.transformer.device.type, torch.bfloat16, self._uses_bf16())

    def _transform(self, ids: Tensor, segments: bool, layers: Layers | None) -> Tensor:
        """(windows, pieces) to (windows, pieces, hidden)"""
        types = None
        # RoBERTa has one segment, and DistilBERT and ModernBERT have none.
        if segments and getattr(self.transformer.config, "type_vocab_size", 0) > 1:
            types = segment_numbers(ids, self.tokenizer.separator_id)
        mask = ids != self.tokenizer.padding_id
        if layers:
            return layers(self.transformer.embeddings(input_ids=ids, token_type_ids=types), mask)
        with self.precision():
            given = {} if types is None else {"token_type_ids": types}
            output = self.transformer(ids, attention_mask=mask, **given)
        return output.last_hidden_state.float()

    def _faster_layers(self) -> Layers | None:
        if self.transformer.device.type != "cpu" or not has_bert_layers(self.transformer.config):
            return None
        if self._is_tuned():
            return self._exported
        if self._uses_bf16():
            return PackedLayers(self.transformer)
        if self.frozen_layers and self.tuned and self.reduced_precision:
            self._split = self._split or SplitLayers(self.transformer, self.frozen_layers)
        return self._split

    def _is_tuned(self) -> bool:
        return self.tuned and self.is_fixed and not torch.is_grad_enabled()

    def _uses_bf16(self) -> bool:
        trains_in_it = self.transformer.training and self.bf16_training
        if self.transformer.device.type == "cuda":
            wanted = trains_in_it or (self._is_tuned() and self.reduced_precision)
            return wanted and torch.cuda.is_bf16_supported(including_emulation=False)
        names = ("avx512_bf16", "amx_bf16")
        return trains_in_it and any(map(torch.cpu.get_capabilities().get, names))
