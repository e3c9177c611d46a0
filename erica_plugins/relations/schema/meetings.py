"""The pairs of mentions at which a named relation may be stated."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from erica_plugins.document import WordRange
from erica_plugins.encoding.pooling import EntityRanges
from erica_plugins.relations.pairs.nearby import mention_pairs

_SLICE_WORDS = 256
_SLICE_PAIRS = 2048


class Mentions(NamedTuple):
    """In the order of the text."""

    spans: np.ndarray
    """Word ranges. Shape: (mentions, 2)"""
    entities: np.ndarray

    @classmethod
    def of(cls, entities: EntityRanges) -> "Mentions":
        rows = sorted({(*words, n) for n, own in enumerate(entities) for words in own})
        table = np.array(rows, dtype=np.int64).reshape(-1, 3)
        return cls(table[:, :2].copy(), table[:, 2].copy())


def meetings(
    mentions: Mentions, sentences: np.ndarray, passages: Sequence[WordRange], max_distance: int
) -> np.ndarray:
    """Every two mentions in a sentence, and the closest two of entities that share none.

    Rows hold the numbers of a head and a tail, and each is followed by its reverse.
    """
    starts = mentions.spans[:, 0]
    passage = np.searchsorted([words.start for words in passages], starts, "right")
    earlier, later = mention_pairs(starts + passage * (max_distance + 1), max_distance)
    both = np.stack([earlier, later], axis=1)
    both = both[mentions.entities[earlier] != mentions.entities[later]]
    gaps, distances = (np.diff(place[both])[:, 0] for place in (sentences[starts], starts))
    order = np.lexsort((distances, gaps))
    low, high = np.sort(mentions.entities[both]).T
    _, closest = np.unique((low * (high.max(initial=0) + 1) + high)[order], return_index=True)
    kept = gaps == 0
    kept[order[closest]] = True
    return np.stack([both[kept], both[kept, ::-1]], axis=1).reshape(-1, 2)


def slices(mentions: Mentions, pairs: np.ndarray) -> Iterator[np.ndarray]:
    """Runs of `pairs` that lie close together, so that time and memory stay linear in length."""
    blocks = mentions.spans[pairs.min(1), 0] // _SLICE_WORDS
    for block in np.split(pairs, np.diff(blocks).nonzero()[0] + 1):
        yield from (block[n : n + _SLICE_PAIRS] for n in range(0, len(block), _SLICE_PAIRS))
