"""Which pairs of entities are worth scoring, and which sentences speak of a pair."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from erica_plugins.document import Document, Relation
from erica_plugins.encoding.pooling import EntityRanges
from erica_plugins.errors import InputError

MAX_DISTANCE = 256
MAX_MENTION_PAIRS = 20_000_000


def nearby_pairs(entities: EntityRanges, max_distance: int) -> np.ndarray:
    """Ordered pairs whose mentions start within `max_distance` words. Shape: (pairs, 2)"""
    return pairs_and_places(entities, max_distance)[0]


def pairs_and_places(entities: EntityRanges, max_distance: int) -> tuple[np.ndarray, np.ndarray]:
    """`nearby_pairs`, and for each the first word at which its entities come that close."""
    mentions = sorted({(m.start, index) for index, ranges in enumerate(entities) for m in ranges})
    starts, owners = np.array(mentions, dtype=np.int64).reshape(-1, 2).T
    numbers = mention_pairs(starts, max_distance)
    earlier, later = (owners[side] for side in numbers)
    size = len(entities)
    unordered = np.minimum(earlier, later) * size + np.maximum(earlier, later)
    codes, firsts = np.unique(unordered, return_index=True)
    low, high = np.divmod(codes, max(size, 1))
    pairs = np.stack([np.append(low, high), np.append(high, low)], axis=1)
    places = np.tile(starts[numbers[0][firsts]], 2)
    order = np.lexsort(pairs.T[::-1])
    order = order[pairs[order, 0] != pairs[order, 1]]
    return pairs[order], places[order]


def mention_pairs(starts: np.ndarray, max_distance: int) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of the earlier and the later of each two sorted `starts` that are that close."""
    counts, numbers = later_in_reach(starts, max_distance), np.arange(len(starts))
    later = np.arange(counts.sum()) + np.repeat(numbers + 1 + counts - counts.cumsum(), counts)
    return np.repeat(numbers, counts), later


def later_in_reach(starts: np.ndarray, max_distance: int) -> np.ndarray:
    """For each mention, how many later ones start within `max_distance`. Too many are refused."""
    counts = (
        np.searchsorted(starts, starts + max_distance, side="right") - np.arange(len(starts)) - 1
    )
    if counts.sum() > MAX_MENTION_PAIRS:
        raise InputError(
            f"entities: {counts.sum():,} pairs of mentions lie within {max_distance} words of "
            f"each other, and the limit is {MAX_MENTION_PAIRS:,}"
        )
    return counts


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


def with_mentioning_sentences(document: Document, relations: Sequence[Relation]) -> list[Relation]:
    """Gives each triple the `evidence` of its entities."""
    sentences = [
        sorted({document.sentence_index(mention) for mention in entity.mentions})
        for entity in document.entities or ()
    ]
    return [replace(r, evidence=evidence(sentences[r.head], sentences[r.tail])) for r in relations]
