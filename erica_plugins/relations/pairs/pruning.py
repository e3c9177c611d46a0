"""A cheap scorer that spares the classifier most of the pairs."""

from allennlp.common import Registrable
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.relations.pairs.features import Distance
from erica_plugins.relations.pairs.neighbourhoods import Neighbourhood


class PairPruner(nn.Module, Registrable):
    """In prediction, a pair goes on if its chance of any relation is at least `threshold`.

    Training keeps every pair. The model offers `input_dim` to the constructor.
    """

    default_implementation = "low_rank"

    def __init__(self, threshold: float = 0.02) -> None:
        super().__init__()
        self.threshold = threshold

    def forward(self, place: Neighbourhood, pairs: Tensor) -> Tensor:
        """The logit that a pair has any relation. Shape: (pairs,)"""
        raise NotImplementedError

    def kept(self, place: Neighbourhood, pairs: Tensor) -> Tensor:
        return pairs[self(place, pairs).sigmoid() >= self.threshold]

    def loss(self, place: Neighbourhood, pairs: Tensor, related: Tensor) -> Tensor:
        logits = self(place, pairs)
        return nn.functional.binary_cross_entropy_with_logits(logits, related, reduction="sum")


@PairPruner.register("low_rank")
class LowRankPruner(PairPruner):
    """It learns from the entities' vectors without changing them."""

    def __init__(self, input_dim: int, hidden_dim: int = 48, threshold: float = 0.02) -> None:
        super().__init__(threshold)
        self.project = nn.Linear(input_dim, 4 * hidden_dim)
        self.distance = Distance(hidden_dim)
        self.output = nn.Linear(hidden_dim, 1)

    @overrides
    def forward(self, place: Neighbourhood, pairs: Tensor) -> Tensor:
        as_head, as_tail = self.project(place.entities.detach()).chunk(2, dim=1)
        head, head_factor = as_head.index_select(0, pairs[:, 0]).chunk(2, dim=1)
        tail, tail_factor = as_tail.index_select(0, pairs[:, 1]).chunk(2, dim=1)
        hidden = head + tail + head_factor * tail_factor + self.distance(place, pairs).vectors
        return self.output(hidden.relu())[:, 0]
