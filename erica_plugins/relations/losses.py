"""Losses for pairs that may hold several relations."""

from allennlp.common import Registrable
from overrides import overrides
from torch import Tensor, nn


class RelationLoss(nn.Module, Registrable):
    default_implementation = "binary_cross_entropy"

    def forward(self, logits: Tensor, gold: Tensor) -> Tensor:
        """The loss summed over pairs. Both have shape (pairs, relations); `gold` is boolean."""
        raise NotImplementedError

    def scores(self, logits: Tensor) -> Tensor:
        """From 0 to 1, for comparing with the threshold."""
        return logits.sigmoid()


@RelationLoss.register("binary_cross_entropy")
class BinaryCrossEntropy(RelationLoss):
    """Each relation is a yes-or-no question. A yes counts `positive_weight` times."""

    def __init__(self, positive_weight: float = 1.0) -> None:
        super().__init__()
        self._positive_weight = positive_weight

    @overrides
    def forward(self, logits: Tensor, gold: Tensor) -> Tensor:
        weight = logits.new_tensor(self._positive_weight)
        return nn.functional.binary_cross_entropy_with_logits(
            logits, gold.to(logits.dtype), pos_weight=weight, reduction="sum"
        )
