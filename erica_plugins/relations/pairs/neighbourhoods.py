"""Pairs of entities with the stretch of text around them, so that cost stays linear in length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from erica_plugins.document import Document, WordRange
from erica_plugins.encoding.pooling import EntityPooler, EntityRanges
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.relations.pairs.nearby import later_in_reach, pairs_and_places

_BLOCK_WORDS = 512
_MARGIN_WORDS = 64
_EDGES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128)
_FAR = _EDGES[-1]
_STEPS = np.searchsorted(_EDGES, np.arange(_FAR + 1), side="right")
_BUCKETS = len(_EDGES) + np.concatenate([-_STEPS[:0:-1], _STEPS])
OFFSET_BUCKETS = 2 * len(_EDGES) + 1
SENTENCE_GAPS = 6


@dataclass(frozen=True)
class Neighbourhood:
    """Its entities are numbered from 0, and its tensors cover only them and its words."""

    document: Document
    vectors: DocumentVectors
    extent: WordRange
    members: list[int]
    """The document's number for each entity."""
    entities: Tensor
    """Shape: (entities, hidden)"""
    pairs: Tensor
    """Shape: (pairs, 2)"""
    mentions: np.ndarray
    """Entity, first word and last word, counted from the extent's start. Shape: (mentions, 3)"""
    word_sentences: np.ndarray
    """The document's number for the sentence of each word."""

    @property
    def words(self) -> Tensor:
        return self.vectors.words[slice(*self.extent)]

    @cached_property
    def types(self) -> list[str | None]:
        entities = self.document.entities or ()
        return [entities[number].type for number in self.members]

    @cached_property
    def sentences(self) -> Tensor:
        """Each word's sentence, counted from the first word's. Shape: (words,)"""
        return self.tensor(self.word_sentences - self.word_sentences[0])

    @cached_property
    def occurs_in(self) -> Tensor:
        """Shape: (entities, sentences)"""
        sentences = self.word_sentences - self.word_sentences[0]
        table = np.zeros((len(self.members), sentences[-1] + 1), dtype=bool)
        table[self.mentions[:, 0], sentences[self.mentions[:, 1]]] = True
        return self.tensor(table)

    @cached_property
    def word_offsets(self) -> Tensor:
        """How far each word is from each entity's nearest mention. Shape: (entities, words)"""
        _, firsts, lasts = self.mentions.T[:, :, None]
        words = np.arange(len(self.word_sentences))
        return self.tensor(offset_buckets(self._nearest(words - words.clip(firsts, lasts))))

    @cached_property
    def pair_offsets(self) -> Tensor:
        """How far the tail is from the head, at their closest. Shape: (entities, entities)"""
        _, firsts, lasts = self.mentions.T
        after, before = firsts - lasts[:, None], lasts - firsts[:, None]
        offsets = after.clip(min=0) + before.clip(max=0)
        return self.tensor(offset_buckets(self._nearest(self._nearest(offsets).T).T))

    @cached_property
    def sentence_gaps(self) -> Tensor:
        """Shape: (entities, entities)"""
        sentences = self.word_sentences[self.mentions[:, 1]]
        gaps = self._nearest(self._nearest(sentences - sentences[:, None]).T)
        return self.tensor(np.abs(gaps).clip(max=SENTENCE_GAPS - 1))

    def _nearest(self, offsets: np.ndarray) -> np.ndarray:
        """From a row for each mention to a row for each entity, with the offsets closest to 0."""
        starts = np.searchsorted(self.mentions[:, 0], np.arange(len(self.members)))
        # The lowest bit keeps the sign.
        least = np.minimum.reduceat(2 * np.abs(offsets) + (offsets < 0), starts)
        return (least >> 1) * (1 - 2 * (least & 1))

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(self.entities.device)


def neighbourhoods(
    document: Document,
    vectors: DocumentVectors,
    ranges: EntityRanges,
    entities: Tensor | EntityPooler,
    max_distance: int,
    passages: Sequence[WordRange] | None = None,
) -> Iterator[Neighbourhood]:
    """A pair is in that of each block of words in which its entities come close.

    `entities` has their vectors, or pools those from each neighbourhood's own mentions.
    """
    rows = [(n, m.start, m.end - 1) for n, own in enumerate(ranges) for m in own]
    mentions = np.array(rows, dtype=np.int64).reshape(-1, 3)
    mentions = mentions[mentions[:, 1].argsort(kind="stable")]
    starts = np.ascontiguousarray(mentions[:, 1])
    later_in_reach(starts, max_distance)
    word_starts = [word.start for word in document.words]
    sentences = np.searchsorted([s.start for s in document.sentences], word_starts, "right") - 1
    for block, extent in _blocks(passages or [WordRange(0, len(word_starts))], max_distance):
        near = mentions[slice(*np.searchsorted(starts, extent))]
        present, own = _by_entity(near[near[:, 1] >= block.start])
        pairs, places = pairs_and_places(own, max_distance)
        members, pairs = np.unique(present[pairs[places < block.end]], return_inverse=True)
        if not len(members):
            continue
        near = near[np.isin(near[:, 0], members)]
        near = near[near[:, 0].argsort(kind="stable")]
        words = (near[:, 1:] - extent.start).clip(max=extent.end - extent.start - 1)
        device = vectors.pieces.device
        yield Neighbourhood(
            document,
            vectors,
            extent,
            members.tolist(),
            entities[torch.from_numpy(members).to(device)]
            if isinstance(entities, Tensor)
            else entities(vectors, _by_entity(near)[1]),
            torch.from_numpy(pairs.reshape(-1, 2)).to(device),
            np.column_stack([np.searchsorted(members, near[:, 0]), words]),
            sentences[slice(*extent)],
        )


def _blocks(
    passages: Sequence[WordRange], max_distance: int
) -> Iterator[tuple[WordRange, WordRange]]:
    """Each block of words, and the extent of its neighbourhood."""
    for first, last in passages:
        for start in range(first, last, _BLOCK_WORDS):
            end = start + _BLOCK_WORDS
            wider = max(first, start - _MARGIN_WORDS), min(last, end + max_distance + _MARGIN_WORDS)
            yield WordRange(start, end), WordRange(*wider)


def _by_entity(mentions: np.ndarray) -> tuple[np.ndarray, list[list[WordRange]]]:
    """The entities that rows of entity, first word and last word hold, and the words of each."""
    ranges: dict[int, list[WordRange]] = {}
    for entity, first, last in mentions.tolist():
        ranges.setdefault(entity, []).append(WordRange(first, last + 1))
    return np.array(list(ranges), dtype=np.int64), list(ranges.values())


def offset_buckets(offsets: np.ndarray) -> np.ndarray:
    return _BUCKETS[offsets.clip(-_FAR, _FAR) + _FAR]
