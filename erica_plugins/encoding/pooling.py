"""From the vectors of an entity's mentions to one vector for the entity."""

from collections.abc import Sequence
from itertools import accumulate, chain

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


@EntityPooler.register("markers")
class MarkerPooler(MeanPooler):
    """The mean of the opening markers of an entity's mentions. Set the encoder's `marker_pairs`."""

    needs_markers = True

    @overrides
    def forward(self, vectors: DocumentVectors, entities: EntityRanges) -> Tensor:
        openings = [[WordRange(start, start + 1) for start, _ in ranges] for ranges in entities]
        return super().forward(vectors, openings)
