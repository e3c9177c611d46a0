"""What the classifier learns of a pair besides its two entities' vectors."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from allennlp.common import Registrable
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.relations.pairs.neighbourhoods import (
    OFFSET_BUCKETS,
    SENTENCE_GAPS,
    Neighbourhood,
)


class Described(NamedTuple):
    vectors: Tensor
    """Shape: (pairs, output)"""
    attention: Tensor | None = None
    """Shape: (pairs, heads, words)"""


class PairFeature(nn.Module, Registrable):
    """The model offers `input_dim` and `types` to the constructor."""

    output_dim: int

    def forward(self, place: Neighbourhood, pairs: Tensor) -> Described:
        """`pairs`, (pairs, 2), indexes the neighbourhood's entities."""
        raise NotImplementedError


@PairFeature.register("entity_types")
class EntityTypes(PairFeature):
    """Training hides a type at the rate `dropout`, since users' entities may have none of ours."""

    def __init__(self, types: Sequence[str], dim: int = 16, dropout: float = 0.1) -> None:
        super().__init__()
        self.output_dim = 2 * dim
        self._numbers: dict[str | None, int] = {name: n for n, name in enumerate(types, 1)}
        self._dropout = dropout
        self.embedding = nn.Embedding(len(types) + 1, dim)

    @overrides
    def forward(self, place: Neighbourhood, pairs: Tensor) -> Described:
        types = pairs.new_tensor([self._numbers.get(name, 0) for name in place.types])
        if self.training:
            types = types * (torch.rand_like(types, dtype=torch.float) >= self._dropout)
        return Described(self.embedding(types[pairs]).flatten(1))


@PairFeature.register("distance")
class Distance(PairFeature):
    """Which entity comes first where they are closest, and by how many words and sentences."""

    def __init__(self, dim: int = 32) -> None:
        super().__init__()
        self.output_dim = dim
        self.words = nn.Embedding(OFFSET_BUCKETS, dim)
        self.sentences = nn.Embedding(SENTENCE_GAPS, dim)
        for table in (self.words, self.sentences):
            nn.init.normal_(table.weight, std=0.5)

    @overrides
    def forward(self, place: Neighbourhood, pairs: Tensor) -> Described:
        cells = pairs.unbind(1)
        words, sentences = place.pair_offsets[cells], place.sentence_gaps[cells]
        return Described(self.words(words) + self.sentences(sentences))


@PairFeature.register("context")
class PairContext(PairFeature):
    """ATLOP's: the words that both entities attend to, by the product of their attention.

    The attention is a small layer of its own, since fused kernels do not give the encoder's. It
    knows how far each word is from the entity, and whether they share a sentence.
    """

    # Adam moves a weight by about the learning rate, which is too slow for a logit.
    _BIAS_SCALE = 8.0

    def __init__(
        self, input_dim: int, heads: int = 4, key_dim: int = 32, value_dim: int = 48
    ) -> None:
        super().__init__()
        self.output_dim = heads * value_dim
        self._heads, self._key_dim = heads, key_dim
        self.queries = nn.Linear(input_dim, 2 * heads * key_dim)
        self.keys_and_values = nn.Linear(input_dim, heads * (key_dim + value_dim))
        # Axes: the role, head or tail; the attention head; in the entity's sentences; the offset.
        # Attention starts near the entities, each head more so than the one before.
        nearness = -(torch.arange(OFFSET_BUCKETS) - OFFSET_BUCKETS // 2).abs()
        start = torch.linspace(0, 0.3, heads)[:, None, None] * nearness + torch.arange(2)[:, None]
        self.bias = nn.Parameter(start.repeat(2, 1, 1, 1) / self._BIAS_SCALE)

    @overrides
    def forward(self, place: Neighbourhood, pairs: Tensor) -> Described:
        # Shape: (heads, words, dim)
        words = self.keys_and_values(place.words).unflatten(1, (self._heads, -1)).transpose(0, 1)
        keys, values = words[..., : self._key_dim], words[..., self._key_dim :]
        # Shape: (2, heads, entities, dim)
        queries = self.queries(place.entities).unflatten(1, (2, self._heads, -1)).movedim(0, 2)
        positions = place.word_offsets + OFFSET_BUCKETS * place.occurs_in[:, place.sentences]
        bias = (self._BIAS_SCALE * self.bias).flatten(2).index_select(2, positions.flatten())
        # Shape: (heads, entities, words)
        as_head, as_tail = queries @ keys.mT / self._key_dim**0.5 + bias.unflatten(
            2, positions.shape
        )
        # A product of two softmaxes, normalised again, is the softmax of the sum of their logits.
        logits = as_head.index_select(1, pairs[:, 0]) + as_tail.index_select(1, pairs[:, 1])
        attention = logits.softmax(2)
        return Described((attention @ values).transpose(0, 1).flatten(1), attention.transpose(0, 1))
