"""What both heads for named labels read: words and spans, each as a meaning and as features."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import torch
from allennlp.common import FromParams
from torch import Tensor, nn
from torch.nn.functional import gelu, layer_norm, normalize, pad

from erica_plugins.document import Document
from erica_plugins.encoding.partner import BlendedVectors
from erica_plugins.encoding.pieces import WordPieces
from erica_plugins.encoding.vectors import DocumentVectors, mean_of_ranges
from erica_plugins.encoding.windowed import WindowedEncoder
from erica_plugins.text.shapes import NUM_SHAPES, word_shape


def _out_of_context(words: WordPieces, encoder: WindowedEncoder) -> Tensor:
    """The mean embedding of each word's pieces, at the scale of the encoder's vectors."""
    pieces = encoder.piece_embeddings(torch.tensor(list(chain(*words)), dtype=torch.long))
    bounds = torch.tensor([0, *accumulate(map(len, words))], device=pieces.device)
    return layer_norm(mean_of_ranges(pieces, bounds[:-1], bounds[1:]), pieces.shape[1:]) / 2


class Encoded(NamedTuple):
    """The words of a document, or of several end to end."""

    vectors: Tensor
    """Each word in its context, and then alone. Shape: (words, 2 * input)"""
    shapes: Tensor
    sentences: np.ndarray
    """Each word's sentence."""

    @classmethod
    def of(
        cls, document: Document, vectors: DocumentVectors, encoder: WindowedEncoder
    ) -> "Encoded":
        """With a partner, these heads read only its vectors, on which they were trained."""
        vectors = vectors.of_partner if isinstance(vectors, BlendedVectors) else vectors
        texts, bounds = document.word_texts(), vectors.bounds
        both = torch.cat([vectors.words, _out_of_context(encoder.to_pieces(texts), encoder)], dim=1)
        starts = [sentence.start for sentence in document.sentences]
        sentences = np.searchsorted(starts, [word.start for word in document.words], "right") - 1
        return cls(both, bounds.new_tensor(list(map(word_shape, texts))), sentences)

    @classmethod
    def joined(cls, parts: Sequence["Encoded"]) -> "Encoded":
        vectors, shapes, sentences = zip(*parts, strict=True)
        firsts = accumulate((own.max(initial=0) + 1 for own in sentences), initial=0)
        numbered = [own + first for own, first in zip(sentences, firsts, strict=False)]
        return cls(torch.cat(vectors).float(), torch.cat(shapes), np.concatenate(numbered))


class Read(NamedTuple):
    meanings: Tensor
    """In the space of the labels' texts. Shape: (items, input)"""
    features: Tensor
    """Shape: (items, hidden)"""


class Words(NamedTuple):
    """As `Read`, with the encoder's own vector of each word, and its sentence."""

    meanings: Tensor
    features: Tensor
    untouched: Tensor
    sentences: np.ndarray


class WordReader(nn.Module, FromParams):
    """A meaning starts as the encoder's own vector, which already lies near the labels that fit.

    Training adds to it, and mixes in the word's embedding out of context.
    """

    def __init__(
        self, input_dim: int, word_dim: int = 320, span_dim: int = 256, dropout: float = 0.15
    ) -> None:
        super().__init__()
        self.input_dim, self.word_dim, self.span_dim = input_dim, word_dim, span_dim
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(2 * input_dim, word_dim)
        self.shapes = nn.Parameter(torch.randn(NUM_SHAPES, word_dim) / 10)
        self.to_neighbours = nn.Linear(word_dim, 2 * (word_dim // 5))
        self.from_neighbours = nn.Linear(2 * (word_dim // 5), word_dim, bias=False)
        self.mix = nn.Parameter(torch.tensor([[1.0], [0.3]]).repeat(1, input_dim))
        self.correct = nn.Linear(word_dim, input_dim)
        self.span_parts = nn.Linear(3 * word_dim, span_dim)
        nn.init.zeros_(self.correct.weight)

    def forward(self, encoded: Encoded) -> Words:
        vectors = encoded.vectors
        own = gelu(self.project(self.dropout(vectors)) + self.shapes[encoded.shapes])
        goes_on = own.new_tensor(np.diff(encoded.sentences) == 0)[:, None]
        onward, back = self.to_neighbours(own).chunk(2, dim=1)
        sides = [pad(onward[:-1] * goes_on, (0, 0, 1, 0)), pad(back[1:] * goes_on, (0, 0, 0, 1))]
        features = own + gelu(self.from_neighbours(torch.cat(sides, dim=1)[: len(own)]))
        mixed = (vectors.unflatten(1, (2, -1)) * self.mix).sum(1)
        meanings = mixed + self.correct(features)
        return Words(meanings, features, vectors[:, : self.input_dim], encoded.sentences)

    def spans(self, words: Words, spans: Tensor) -> Read:
        """`spans`, (spans, 2), has word ranges. Their meanings have a length of 1."""
        starts, ends = spans.unbind(1)
        parts = [words.features.index_select(0, edge) for edge in (starts, ends - 1)]
        parts.append(mean_of_ranges(words.features, starts, ends))
        features = gelu(self.span_parts(self.dropout(torch.cat(parts, dim=1))))
        return Read(normalize(mean_of_ranges(words.meanings, starts, ends)), features)
