"""Losses for pairs that may hold several relations."""

import torch
from allennlp.common import Registrable
from overrides import overrides
from torch import Tensor, nn


class RelationLoss(nn.Module, Registrable):
    default_implementation = "binary_cross_entropy"
    extra_logits = 0
    """How many logits it needs after those of the relations."""

    def forward(self, logits: Tensor, gold: Tensor) -> Tensor:
        """The loss summed over pairs. Both have shape (pairs, relations).

        `gold` is boolean, or from 0 to 1 where the model takes soft labels.
        """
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


@RelationLoss.register("adaptive_threshold")
class AdaptiveThreshold(RelationLoss):
    """ATLOP's: a pair's relations rank above a learned threshold class, and all others below it."""

    extra_logits = 1
    # Relations start far below the threshold, as they do below 0 without one.
    _HEAD_START = 6.0

    @overrides
    def forward(self, logits: Tensor, gold: Tensor) -> Tensor:
        margins, holds = self._margins(logits), gold > 0.5

        def with_threshold(kept: Tensor) -> Tensor:
            return nn.functional.pad(margins.masked_fill(~kept, -torch.inf), (0, 1)).logsumexp(1)

        above = (with_threshold(holds)[:, None] - margins)[holds]
        return above.sum() + with_threshold(~holds).sum()

    @overrides
    def scores(self, logits: Tensor) -> Tensor:
        return self._margins(logits).sigmoid()

    def _margins(self, logits: Tensor) -> Tensor:
        return logits[:, :-1] - logits[:, -1:] - self._HEAD_START
