"""Describes a head and a tail by the words in, between and around them."""

import torch
from torch import Tensor, nn

from erica_plugins.document import WordRange
from erica_plugins.encoding.pooling import EntityRanges
from erica_plugins.encoding.vectors import DocumentVectors

CONTEXT_PARTS = 12

_WORDS_BESIDE = 2
# A classifier with few examples would otherwise learn the many parts in place of the entities.
_ENTITY_WEIGHT, _CONTEXT_WEIGHT = 1.6, 0.7


def with_context(pair: Tensor, vectors: DocumentVectors, entities: EntityRanges) -> Tensor:
    """(2, hidden) to (CONTEXT_PARTS, hidden). A part with no words is zero."""
    head, tail = (min(ranges) for ranges in entities)
    count = len(vectors.bounds) - 1
    forward = WordRange(head.end, max(head.end, tail.start))
    backward = WordRange(tail.end, max(tail.end, head.start))
    parts = [WordRange(0, count), forward, backward, forward if head < tail else backward]
    for start, end in (head, tail):
        before = WordRange(max(start - _WORDS_BESIDE, 0), start)
        after = WordRange(end, min(end + _WORDS_BESIDE, count))
        parts += [before, WordRange(end - 1, end), after]
    return torch.cat(
        [_ENTITY_WEIGHT * _normed(pair), _CONTEXT_WEIGHT * _normed(vectors.means(parts))]
    )


def _normed(rows: Tensor) -> Tensor:
    return nn.functional.layer_norm(rows, rows.shape[1:])
