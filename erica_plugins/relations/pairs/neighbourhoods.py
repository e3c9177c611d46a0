"""Pairs of entities with the stretch of text around them, so that cost stays linear in length."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from erica_plugins.document import Document, WordRange
from erica_plugins.encoding.pooling import EntityRanges
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.relations.pairs.nearby import pairs_and_places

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
    def sentences(self) -> Tensor:
        """Each word's sentence, counted from the first word's. Shape: (words,)"""
        return self._tensor(self.word_sentences - self.word_sentences[0])

    @cached_property
    def occurs_in(self) -> Tensor:
        """Shape: (entities, sentences)"""
        sentences = self.word_sentences - self.word_sentences[0]
        table = np.zeros((len(self.members), sentences[-1] + 1), dtype=bool)
        table[self.mentions[:, 0], sentences[self.mentions[:, 1]]] = True
        return self._tensor(table)

    @cached_property
    def word_offsets(self) -> Tensor:
        """How far each word is from each entity's nearest mention. Shape: (entities, words)"""
        _, firsts, lasts = self.mentions.T[:, :, None]
        words = np.arange(len(self.word_sentences))
        return self._tensor(_bucket(self._nearest(words - words.clip(firsts, lasts))))

    @cached_property
    def pair_offsets(self) -> Tensor:
        """How far the tail is from the head, at their closest. Shape: (entities, entities)"""
        _, firsts, lasts = self.mentions.T
        after, before = firsts - lasts[:, None], lasts - firsts[:, None]
        offsets = after.clip(min=0) + before.clip(max=0)
        return self._tensor(_bucket(self._nearest(self._nearest(offsets).T).T))

    @cached_property
    def sentence_gaps(self) -> Tensor:
        """Shape: (entities, entities)"""
        sentences = self.word_sentences[self.mentions[:, 1]]
        gaps = self._nearest(self._nearest(sentences - sentences[:, None]).T)
        return self._tensor(np.abs(gaps).clip(max=SENTENCE_GAPS - 1))

    def _nearest(self, offsets: np.ndarray) -> np.ndarray:
        """From a row for each mention to a row for each entity, with the offsets closest to 0."""
        starts = np.searchsorted(self.mentions[:, 0], np.arange(len(self.members)))
        # The lowest bit keeps the sign.
        least = np.minimum.reduceat(2 * np.abs(offsets) + (offsets < 0), starts)
        return (least >> 1) * (1 - 2 * (least & 1))

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(self.entities.device)


def neighbourhoods(
    document: Document,
    vectors: DocumentVectors,
    ranges: EntityRanges,
    entities: Tensor,
    max_distance: int,
) -> Iterator[Neighbourhood]:
    """Each pair is in one: that of the block of words in which its entities first come close."""
    pairs, places = pairs_and_places(ranges, max_distance)
    if not len(pairs):
        return
    mentions = np.array([(n, m.start, m.end - 1) for n, own in enumerate(ranges) for m in own])
    mentions = mentions[mentions[:, 1].argsort(kind="stable")]
    word_starts = [word.start for word in document.words]
    sentences = np.searchsorted([s.start for s in document.sentences], word_starts, "right") - 1
    order = np.argsort(places // _BLOCK_WORDS, kind="stable")
    blocks, firsts = np.unique(places[order] // _BLOCK_WORDS, return_index=True)
    for block, rows in zip(blocks.tolist(), np.split(order, firsts[1:]), strict=True):
        start = max(0, block * _BLOCK_WORDS - _MARGIN_WORDS)
        end = min(len(word_starts), (block + 1) * _BLOCK_WORDS + max_distance + _MARGIN_WORDS)
        members, local_pairs = np.unique(pairs[rows], return_inverse=True)
        near = mentions[slice(*np.searchsorted(mentions[:, 1], [start, end]))]
        near = near[np.isin(near[:, 0], members)]
        near = near[near[:, 0].argsort(kind="stable")]
        yield Neighbourhood(
            document,
            vectors,
            WordRange(start, end),
            members.tolist(),
            entities[torch.from_numpy(members).to(entities.device)],
            torch.from_numpy(local_pairs.reshape(-1, 2)).to(entities.device),
            np.column_stack([np.searchsorted(members, near[:, 0]), near[:, 1:] - start]),
            sentences[start:end],
        )


def _bucket(offsets: np.ndarray) -> np.ndarray:
    return _BUCKETS[offsets.clip(-_FAR, _FAR) + _FAR]
