"""Reads the places where two entities' mentions come closest, one pair of mentions at a time."""

import numpy as np
import torch
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.relations.pairs.features import Described, PairFeature
from erica_plugins.relations.pairs.neighbourhoods import (
    OFFSET_BUCKETS,
    SENTENCE_GAPS,
    Neighbourhood,
    offset_buckets,
)

_MOST_RIVALS = 2
# A step to another sentence counts as this many words.
_SENTENCE_COST = 20


@PairFeature.register("meetings")
class Meetings(PairFeature):
    """An entity's pooled vector blurs which mention stands where, and so who did what.

    Each of a pair's `count` closest pairs of mentions is read with the words between them, their
    distance, and the rivals there: mentions of the head's or the tail's type. The strongest counts.
    """

    def __init__(self, input_dim: int, dim: int = 128, count: int = 3) -> None:
        super().__init__()
        self.output_dim = dim
        self._count = count
        self.mentions = nn.Linear(input_dim, 4 * dim)
        self.between = nn.Linear(input_dim, dim, bias=False)
        self.offsets = nn.Embedding(OFFSET_BUCKETS, dim)
        self.gaps = nn.Embedding(SENTENCE_GAPS, dim)
        self.rivals = nn.Embedding(2 * (_MOST_RIVALS + 1) ** 2, dim)
        self.finish = nn.Sequential(nn.GELU(), nn.Linear(dim, dim))
        for table in (self.offsets, self.gaps, self.rivals):
            nn.init.normal_(table.weight, std=0.2)

    @overrides
    def forward(self, place: Neighbourhood, pairs: Tensor) -> Described:
        # Shape: (pairs, count), like all that follows
        heads, tails = closest_mentions(place, pairs.cpu().numpy(), self._count)
        _, firsts, lasts = place.mentions.T
        starts = np.minimum(lasts[heads], lasts[tails]) + 1
        ends = np.maximum(np.maximum(firsts[heads], firsts[tails]), starts)
        offsets = (firsts[tails] - lasts[heads]).clip(min=0)
        offsets += (lasts[tails] - firsts[heads]).clip(max=0)
        sentences = place.word_sentences[firsts]
        gaps = np.abs(sentences[heads] - sentences[tails]).clip(max=SENTENCE_GAPS - 1)
        rivals = 2 * _rivals(place, heads, tails, starts, ends) + (offsets > 0)

        def rows(table: Tensor, numbers: np.ndarray) -> Tensor:
            return nn.functional.embedding(place.tensor(numbers), table)

        spans = (place.mentions[:, 1:] + [0, 1] + place.extent.start).tolist()
        as_head, as_tail = self.mentions(place.vectors.means(spans)).chunk(2, dim=1)
        head, head_factor = rows(as_head, heads).chunk(2, dim=2)
        tail, tail_factor = rows(as_tail, tails).chunk(2, dim=2)
        sums = nn.functional.pad(self.between(place.words).float().cumsum(0), (0, 0, 1, 0))
        lengths = place.tensor((ends - starts).clip(min=1))[..., None]
        hidden = head + tail + head_factor * tail_factor
        hidden = hidden + (rows(sums, ends) - rows(sums, starts)) / lengths
        hidden = hidden + rows(self.offsets.weight, offset_buckets(offsets))
        hidden = hidden + rows(self.gaps.weight, gaps) + rows(self.rivals.weight, rivals)
        return Described(torch.amax(self.finish(hidden), dim=1))


def closest_mentions(place: Neighbourhood, pairs: np.ndarray, count: int) -> np.ndarray:
    """Rows of `place.mentions`. A pair with too few repeats its last. Shape: (2, pairs, count)"""
    owners, firsts, _ = place.mentions.T
    own = np.bincount(owners, minlength=len(place.members))
    head_counts, tail_counts = own[pairs.T]
    sizes = head_counts * tail_counts
    bounds = sizes.cumsum() - sizes
    # Every pair of mentions of each pair of entities.
    pair = np.repeat(np.arange(len(pairs)), sizes)
    within = np.divmod(np.arange(len(pair)) - bounds[pair], tail_counts[pair])
    both = (own.cumsum() - own)[pairs[pair].T] + within
    positions = (firsts + _SENTENCE_COST * place.word_sentences[firsts])[both]
    order = np.lexsort((np.abs(positions[0] - positions[1]), pair))
    return both[:, order[bounds[:, None] + np.minimum(np.arange(count), sizes[:, None] - 1)]]


def _rivals(
    place: Neighbourhood, heads: np.ndarray, tails: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """How many mentions of the head's type, and of the tail's, lie between. As one number."""
    _, types = np.unique([name or "" for name in place.types], return_inverse=True)
    types = types[place.mentions[:, 0]]
    before = np.zeros((types.max() + 1, len(place.word_sentences) + 1), dtype=np.int64)
    np.add.at(before, (types, place.mentions[:, 1] + 1), 1)
    before = before.cumsum(1)
    of_head, of_tail = (
        (before[kind, ends] - before[kind, starts]).clip(max=_MOST_RIVALS)
        for kind in (types[heads], types[tails])
    )
    return of_head * (_MOST_RIVALS + 1) + of_tail
