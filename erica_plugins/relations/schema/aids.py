"""Corrections for labels that training never saw. It cannot learn them, as it sees all its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from allennlp.common import FromParams
from torch import Tensor

from erica_plugins.formats.schema import Label


@dataclass(frozen=True)
class NewLabelAids(FromParams):
    """
    - `similarity_weight`: how much the encoder's own similarity counts in choosing among labels.
    - `described_weight`: the same, for relations that have a description and no examples.
    - `doubt`: the share of what the heads learned of relations that is left out of that choice.
      It favours those that sound familiar.
    - `restriction_odds`: the log-odds that a triple gains for each of `head` and `tail` that its
      relation restricts. The heads do not know which types a new relation joins.
    """

    similarity_weight: float = 14.0
    doubt: float = 1.0
    restriction_odds: float = 0.75
    described_weight: float = 32.0

    def for_relations(self, labels: Sequence[Label]) -> "NewLabelAids":
        """All labels get one weight, or similarity would favour some."""
        share = fmean(bool(label.description and not label.examples) for label in labels)
        weight = share * self.described_weight + (1 - share) * self.similarity_weight
        return replace(self, similarity_weight=weight)

    def reranked(self, logits: Tensor, similarities: Tensor, learned: Tensor | float = 0) -> Tensor:
        """An item's best logit stays, and may go to another label. Shapes: (items, labels)"""
        blend = logits + self.similarity_weight * similarities - self.doubt * learned
        # Where no label is allowed, both are minus infinity.
        return blend - (blend.amax(1, keepdim=True) - logits.amax(1, keepdim=True)).nan_to_num(0)


NO_AIDS = NewLabelAids(0, 0, 0, 0)
