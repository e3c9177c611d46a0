"""Training on a CPU with adapters on the upper layers: those under them run in int8."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from erica_plugins.encoding.runtime.onnx_layers import OnnxLayers


class SplitLayers:
    """The adapters then also learn on the rounding that they will meet in prediction."""

    def __init__(self, transformer: Any, frozen_layers: int) -> None:
        self._lower = OnnxLayers(transformer, int8=True, count=frozen_layers)
        self._upper = transformer.encoder.layer[frozen_layers:]

    def __call__(self, embedded: Tensor, mask: Tensor) -> Tensor:
        """(windows, pieces, hidden) and (windows, pieces) to (windows, pieces, hidden)"""
        with torch.no_grad():
            windows = [
                self._lower(window[None, real], real[None, real])[0]
                for window, real in zip(embedded, mask, strict=True)
            ]
        rows = pad_sequence(windows, batch_first=True)
        bias = None if mask.all() else mask[:, None, None].float().log()
        for layer in self._upper:
            rows = layer(rows, bias)
        return rows
