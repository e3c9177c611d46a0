"""An encoder that only predicts. It needs neither `transformers` nor `peft`, so it starts fast."""

import io
from functools import lru_cache
from typing import Any

import torch
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.loading import longest_input
from erica_plugins.encoding.pieces import PieceTokenizer, TokenizerParts
from erica_plugins.encoding.runtime.groups import LEAST_FILL, by_length, padded, segment_numbers
from erica_plugins.encoding.runtime.onnx_layers import GraphLayers, graph_of
from erica_plugins.encoding.windowed import WindowedEncoder

EXPORT_VERSION = 1
"""Raise it with any change to what `export_of` writes, so that cached exports are not used."""

# Models on one encoder share its tokenizer, and so the words that it has met.
_shared_tokenizer = lru_cache(maxsize=2)(PieceTokenizer)


@torch.no_grad()
def export_of(encoder: DocumentEncoder) -> bytes:
    """All that `ExportedEncoder` needs of an encoder that is on the tuned path."""
    transformer, embeddings = encoder.transformer, encoder.transformer.embeddings
    graph = graph_of(transformer, encoder.reduced_precision)
    parts = {
        "tokenizer": tuple(encoder.to_pieces.parts),
        "markers": encoder.markers,
        "window": encoder.window,
        "overlap": encoder.overlap,
        "pieces_per_pass": encoder.pieces_per_pass,
        "int8": encoder.reduced_precision,
        "pieces": encoder.piece_embeddings(torch.arange(transformer.config.vocab_size)),
        "segments": embeddings.token_type_embeddings.weight.detach(),
        "places": embeddings.position_embeddings.weight[-longest_input(transformer) :].clone(),
        "norm": (
            *(weight.detach() for weight in embeddings.LayerNorm.parameters()),
            embeddings.LayerNorm.eps,
        ),
        "graph": torch.frombuffer(bytearray(graph), dtype=torch.uint8),
    }
    torch.save(parts, file := io.BytesIO())
    return file.getvalue()


class ExportedEncoder(WindowedEncoder):
    """Gives the vectors of the `DocumentEncoder` that was exported, on a CPU."""

    def __init__(self, export: bytes, source: str) -> None:
        super().__init__()
        parts: dict[str, Any] = torch.load(io.BytesIO(export), weights_only=True)
        self.source = source
        self.to_pieces = _shared_tokenizer(TokenizerParts(*parts["tokenizer"]))
        self.markers = parts["markers"]
        self.window, self.overlap = parts["window"], parts["overlap"]
        self.reduced_precision = parts["int8"]
        self._budget = 0 if self.reduced_precision else parts["pieces_per_pass"]
        self._pieces: Tensor = parts["pieces"]
        self._segments: Tensor = parts["segments"]
        self._places: Tensor = parts["places"]
        self._norm = parts["norm"]
        self._layers = GraphLayers(parts["graph"].numpy().tobytes(), self.reduced_precision)

    @overrides
    def get_output_dim(self) -> int:
        return self._pieces.shape[1]

    @overrides
    def piece_embeddings(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self._pieces)

    @overrides
    def _transform(self, windows: list[list[int]], segments: bool) -> list[Tensor]:
        outputs: dict[int, Tensor] = {}
        padding = self.to_pieces.padding_id
        for group in by_length(windows, self._budget, LEAST_FILL):
            ids = padded([windows[index] for index in group], len(windows[group[0]]), padding)
            vectors = self._layers(self._embedded(ids, segments), ids != padding)
            outputs.update(zip(group, vectors, strict=True))
        return [outputs[index] for index in range(len(windows))]

    @property
    def _device(self) -> torch.device:
        return self._pieces.device

    def _embedded(self, ids: Tensor, segments: bool) -> Tensor:
        """As BERT and RoBERTa embed, with the sums in their order."""
        kinds = self._segments[0]
        if segments and len(self._segments) > 1:
            kinds = self._segments[segment_numbers(ids, self.to_pieces.separator_id)]
        total = self.piece_embeddings(ids).add_(kinds).add_(self._places[: ids.shape[1]])
        return nn.functional.layer_norm(total, total.shape[-1:], *self._norm)
