"""Antecedent ranking: each item picks an earlier one that is the same thing, or none."""

from collections.abc import Sequence

import torch
from torch import Tensor


def antecedent_loss(scores: Tensor, gold: Tensor) -> Tensor:
    """The negative log of the probability of all right choices, summed over items.

    Both have shape (items, candidates). Choosing none scores 0, and is right where no candidate is.
    """
    scores = torch.nn.functional.pad(scores, (1, 0))
    right = torch.cat([~gold.any(1, keepdim=True), gold], dim=1)
    return (scores.logsumexp(1) - scores.masked_fill(~right, -torch.inf).logsumexp(1)).sum()


def clusters_from_links(antecedents: Sequence[int]) -> list[list[int]]:
    """Follows each item's link to an earlier item. -1 starts a cluster."""
    clusters: list[list[int]] = []
    cluster_of: list[list[int]] = []
    for item, antecedent in enumerate(antecedents):
        if antecedent < 0:
            clusters.append([])
        cluster_of.append(clusters[-1] if antecedent < 0 else cluster_of[antecedent])
        cluster_of[item].append(item)
    return clusters
