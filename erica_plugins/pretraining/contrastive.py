"""The loss that ED and RD share: equations 2 and 3 of the paper."""

import torch
from torch import Tensor
from torch.nn.functional import normalize


def contrastive_loss(
    anchors: Tensor, positives: Tensor, candidates: Tensor, negative: Tensor, temperature: float
) -> tuple[Tensor, Tensor]:
    """The loss summed over anchors, and how many are closer to their positive than to any negative.

    `anchors` and `positives` have shape (anchors, size), and `candidates` (candidates, size).
    `negative`, (anchors, candidates), says which candidates count against each anchor.
    """
    anchors = normalize(anchors, dim=1) / temperature
    positive = (anchors * normalize(positives, dim=1)).sum(1, keepdim=True)
    negatives = (anchors @ normalize(candidates, dim=1).T).masked_fill(~negative, -torch.inf)
    loss = torch.cat([positive, negatives], dim=1).logsumexp(1) - positive[:, 0]
    return loss.sum(), (positive > negatives).all(1).sum()
