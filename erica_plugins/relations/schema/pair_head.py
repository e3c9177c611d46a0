"""Scores pairs of mentions against the text of relations."""

from collections.abc import Iterator

import numpy as np
import torch
from allennlp.common import Registrable
from overrides import overrides
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize, pad

from erica_plugins.relations.pairs.neighbourhoods import (
    OFFSET_BUCKETS,
    SENTENCE_GAPS,
    offset_buckets,
)
from erica_plugins.relations.schema.matching import ROLE_DIM, Items, LabelMatcher
from erica_plugins.relations.schema.meetings import Mentions, slices
from erica_plugins.relations.schema.words import Read, WordReader, Words

_PRIOR_LOGIT = -9.0
_REACH = 40
_HEADS, _KEY_DIM, _LIKENESS_DIM = 2, 32, 64
_MOST_BETWEEN = 4
# Adam moves a weight by about the learning rate, which is too slow for a logit.
_BIAS_SCALE = 8.0


class PairHead(nn.Module, Registrable):
    """Mentions are paired if they start within `max_distance` words.

    The model offers `reader` and `own_labels` to the constructor.
    """

    default_implementation = "text"

    def __init__(self, reader: WordReader, own_labels: int = 0, max_distance: int = 96) -> None:
        super().__init__()
        self.max_distance = max_distance
        self.matcher = LabelMatcher(reader.input_dim, own_labels)

    def forward(
        self, words: Words, mentions: Mentions, spans: Read, pairs: np.ndarray
    ) -> Iterator[Items]:
        """An item for each row of `pairs`, a slice at a time. `spans` has the mentions' vectors."""
        raise NotImplementedError


@PairHead.register("text")
class TextPairHead(PairHead):
    """A pair means a blend of its head, its tail and the words that both attend to."""

    def __init__(
        self, reader: WordReader, own_labels: int = 0, max_distance: int = 96, hidden_dim: int = 240
    ) -> None:
        super().__init__(reader, own_labels, max_distance)
        self._word_sizes = [_HEADS * _KEY_DIM, hidden_dim, hidden_dim]
        self._mention_sizes = [_HEADS * _KEY_DIM, hidden_dim, hidden_dim]
        self._output_sizes = [reader.input_dim, ROLE_DIM, 1, 3, _LIKENESS_DIM]
        self.of_words = nn.Linear(reader.word_dim, sum(self._word_sizes))
        self.of_mentions = nn.Linear(reader.span_dim, 2 * sum(self._mention_sizes))
        nearness = -(torch.arange(OFFSET_BUCKETS) - OFFSET_BUCKETS // 2).abs()
        start = torch.tensor([0, 0.3])[:, None] * nearness
        # Axes: the role, head or tail; the attention head; the offset.
        self.bias = nn.Parameter(start.repeat(2, 1, 1) / _BIAS_SCALE)
        places = OFFSET_BUCKETS + SENTENCE_GAPS + _MOST_BETWEEN + 1
        self.places = nn.EmbeddingBag(places, hidden_dim, mode="sum")
        self.deepen = nn.Linear(hidden_dim, hidden_dim)
        self.dropout = nn.Dropout(0.1)
        self.output = nn.Linear(hidden_dim, sum(self._output_sizes))
        # Of the head, the tail and the context: in a pair's meaning; with more, in its likeness.
        self.shares = nn.Parameter(torch.tensor([0.2, 1.0, 1.0]))
        self.likeness_shares = nn.Parameter(torch.tensor([0.7, 1.0, 0.8, 0.6]))
        nn.init.normal_(self.places.weight, std=0.2)
        nn.init.normal_(self.output.weight, std=0.01)

    @overrides
    def forward(
        self, words: Words, mentions: Mentions, spans: Read, pairs: np.ndarray
    ) -> Iterator[Items]:
        owners = torch.from_numpy(mentions.entities).to(spans.features.device)
        meanings, features = (_with_namesakes(vectors, owners) for vectors in spans)
        of_words, of_mentions = self.of_words(words.features), self.of_mentions(features)
        for part in slices(mentions, pairs):
            own = slice(part.min(), part.max() + 1)
            first = max(mentions.spans[own].min() - _REACH, 0)
            near = slice(first, mentions.spans[own].max() + _REACH)
            yield self._items(
                Read(words.meanings[near], of_words[near]),
                words.sentences[near],
                mentions.spans[own] - first,
                Read(normalize(meanings[own]), of_mentions[own]),
                part - own.start,
            )

    def _items(
        self, words: Read, sentences: np.ndarray, places: np.ndarray, spans: Read, pairs: np.ndarray
    ) -> Items:
        def tensor(array: np.ndarray) -> Tensor:
            return torch.from_numpy(np.ascontiguousarray(array)).to(words.features.device)

        heads, tails = tensor(pairs.T)
        keys, values, between = words.features.split(self._word_sizes, dim=1)
        # Shape: (2, mentions, dim), for the role of head and of tail
        roles = spans.features.unflatten(1, (2, -1)).transpose(0, 1)
        queries, terms, factors = roles.split(self._mention_sizes, dim=2)

        # Shape: (mentions, words)
        positions = np.arange(len(sentences))
        offsets = positions - positions.clip(places[:, :1], places[:, 1:] - 1)
        in_sight = (sentences == sentences[places[:, :1]]) & (np.abs(offsets) <= _REACH)
        buckets = tensor(offset_buckets(offsets))
        bias = (_BIAS_SCALE * self.bias).index_select(2, buckets.flatten())
        # Shape: (2, heads, mentions, words)
        logits = queries.unflatten(2, (_HEADS, -1)).transpose(1, 2) / _KEY_DIM**0.5
        logits = logits @ keys.unflatten(1, (_HEADS, -1)).permute(1, 2, 0)
        as_head, as_tail = logits + bias.unflatten(2, buckets.shape)
        both = as_head.index_select(1, heads) + as_tail.index_select(1, tails)
        attention = both.masked_fill(tensor(~in_sight[pairs].any(1)), -torch.inf).softmax(2)
        context = attention @ values.unflatten(1, (_HEADS, -1)).transpose(0, 1)

        edges, kinds = _layout(places, sentences, pairs)
        sums = pad(between.cumsum(0), (0, 0, 1, 0))
        before, up_to = (sums.index_select(0, edge) for edge in tensor(edges))
        hidden = terms[0].index_select(0, heads) + terms[1].index_select(0, tails)
        hidden = hidden + factors[0].index_select(0, heads) * factors[1].index_select(0, tails)
        hidden = hidden + (up_to - before) / tensor((edges[1] - edges[0]).clip(min=1))[:, None]
        hidden = gelu(hidden + context.transpose(0, 1).flatten(1) + self.places(tensor(kinds)))
        hidden = hidden + gelu(self.deepen(hidden))

        ends = (spans.meanings.index_select(0, end) for end in (heads, tails))
        parts = [*ends, normalize(attention.mean(0) @ words.meanings)]
        return self._blended(parts, hidden)

    def _blended(self, parts: list[Tensor], hidden: Tensor) -> Items:
        outputs = self.output(self.dropout(hidden)).split(self._output_sizes, dim=1)
        added, roles, priors, shares, learned = outputs
        meanings = added / 4
        for part, share in zip(parts, (self.shares + shares).T, strict=True):
            meanings = meanings + share[:, None] * part
        weighted = zip(self.likeness_shares, [*parts, normalize(learned)], strict=True)
        likeness = torch.cat([share * part for share, part in weighted], dim=1)
        return Items(
            meanings, roles, priors[:, 0] + _PRIOR_LOGIT, likeness / self.likeness_shares.norm()
        )


def _with_namesakes(vectors: Tensor, owners: Tensor) -> Tensor:
    """Half of a mention's vector is its entity's mean, since a pronoun says little."""
    sums = vectors.new_zeros(int(owners.max()) + 1, vectors.shape[1]).index_add(0, owners, vectors)
    return (vectors + sums.index_select(0, owners) / owners.bincount()[owners, None]) / 2


def _layout(
    places: np.ndarray, sentences: np.ndarray, pairs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The words between each pair, (2, pairs), and its rows of `places`, (pairs, 3)."""
    (head_start, tail_start), (head_end, tail_end) = places[pairs].T
    start = np.minimum(head_end, tail_end)
    end = np.maximum(np.maximum(head_start, tail_start), start)
    offsets = (tail_start - head_end + 1).clip(min=0) + (tail_end - 1 - head_start).clip(max=0)
    gaps = np.abs(sentences[head_start] - sentences[tail_start]).clip(max=SENTENCE_GAPS - 1)
    rivals = (np.abs(pairs[:, 0] - pairs[:, 1]) - 1).clip(max=_MOST_BETWEEN)
    kinds = offset_buckets(offsets), OFFSET_BUCKETS + gaps, OFFSET_BUCKETS + SENTENCE_GAPS + rivals
    return np.stack([start, end]), np.stack(kinds, axis=1)
