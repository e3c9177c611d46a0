"""Which pairs of entities are worth scoring, and which sentences speak of a pair."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from erica_plugins.encoding.pooling import EntityRanges
from erica_plugins.errors import InputError

MAX_MENTION_PAIRS = 20_000_000


def nearby_pairs(entities: EntityRanges, max_distance: int) -> np.ndarray:
    """Ordered pairs whose mentions start within `max_distance` words. Shape: (pairs, 2)"""
    mentions = sorted({(m.start, index) for index, ranges in enumerate(entities) for m in ranges})
    starts, owners = np.array(mentions, dtype=np.int64).reshape(-1, 2).T
    reach = np.searchsorted(starts, starts + max_distance, side="right")
    counts = reach - np.arange(len(starts)) - 1
    if counts.sum() > MAX_MENTION_PAIRS:
        raise InputError(
            f"entities: {counts.sum():,} pairs of mentions lie within {max_distance} words of "
            f"each other, and the limit is {MAX_MENTION_PAIRS:,}"
        )
    earlier = np.repeat(owners, counts)
    later = owners[np.arange(counts.sum()) + np.repeat(reach - counts.cumsum(), counts)]
    size = len(entities)
    codes = np.union1d(np.unique(earlier * size + later), np.unique(later * size + earlier))
    pairs = np.stack(np.divmod(codes, max(size, 1)), axis=1)
    return pairs[pairs[:, 0] != pairs[:, 1]]


def evidence(head_sentences: Sequence[int], tail_sentences: Sequence[int]) -> tuple[int, ...]:
    """The sentences that mention both entities, or else the closest two. Inputs are sorted."""
    fewer, more = sorted((head_sentences, tail_sentences), key=len)
    neighbours = [
        (sentence, other)
        for sentence in fewer
        for at in [bisect_left(more, sentence)]
        for other in more[max(at - 1, 0) : at + 1]
    ]
    shared = tuple(sentence for sentence, other in neighbours if sentence == other)
    return shared or tuple(sorted(min(neighbours, key=lambda pair: abs(pair[0] - pair[1]))))
