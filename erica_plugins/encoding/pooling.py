"""From the vectors of an entity's mentions to one vector for the entity."""

from collections.abc import Sequence
from itertools import accumulate, chain

import torch
from allennlp.common import Registrable
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.document import WordRange
from erica_plugins.encoding.vectors import DocumentVectors, mean_of_ranges

EntityRanges = Sequence[Sequence[WordRange]]
"""For each entity, the words of each of its mentions."""


class EntityPooler(nn.Module, Registrable):
    """Pre-training and fine-tuning share this module."""

    default_implementation = "mean"
    needs_markers = False
    """Whether the encoder must read the document with markers around its mentions."""

    def forward(self, vectors: DocumentVectors, entities: EntityRanges) -> Tensor:
        """Shape: (entities, hidden)"""
        raise NotImplementedError


@EntityPooler.register("mean")
class MeanPooler(EntityPooler):
    """ERICA's: the mean over mentions of the mean over each mention's pieces."""

    @overrides
    def forward(self, vectors: DocumentVectors, entities: EntityRanges) -> Tensor:
        mentions = vectors.means(list(chain.from_iterable(entities)))
        bounds = vectors.bounds.new_tensor([0, *accumulate(map(len, entities))])
        return mean_of_ranges(mentions, bounds[:-1], bounds[1:])


@EntityPooler.register("log_sum_exp")
class LogSumExpPooler(EntityPooler):
    """ATLOP's: a smooth maximum over mentions, so that one telling mention is not averaged away."""

    @overrides
    def forward(self, vectors: DocumentVectors, entities: EntityRanges) -> Tensor:
        mentions = vectors.means(list(chain.from_iterable(entities)))
        owners = torch.repeat_interleave(vectors.bounds.new_tensor(list(map(len, entities))))
        rows = mentions.new_zeros(len(entities), mentions.shape[1])
        spread = owners[:, None].expand_as(mentions)
        peaks = rows.scatter_reduce(0, spread, mentions.detach(), "amax", include_self=False)
        return peaks + rows.index_add(0, owners, (mentions - peaks[owners]).exp()).log()


@EntityPooler.register("markers")
class MarkerPooler(MeanPooler):
    """Pools the opening markers of an entity's mentions. Set the encoder's `marker_pairs`."""

    needs_markers = True

    def __init__(self, over_mentions: EntityPooler | None = None) -> None:
        super().__init__()
        self.over_mentions = over_mentions or MeanPooler()

    @overrides
    def forward(self, vectors: DocumentVectors, entities: EntityRanges) -> Tensor:
        openings = [[WordRange(start, start + 1) for start, _ in ranges] for ranges in entities]
        return self.over_mentions(vectors, openings)
