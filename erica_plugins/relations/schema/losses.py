"""The loss of scores against named labels."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

_NEVER = -1e4


def label_loss(logits: Tensor, true: Tensor, false: Tensor, broader: Tensor) -> Tensor:
    """Summed over items. All have the shape (items, labels), and the last three are masks.

    A true label should pass 0 and the false ones together should not, which lets scores stand
    alone. The narrowest true label should also pass all false and `broader` ones.
    """
    wrong = logits.masked_fill(~false, _NEVER).logsumexp(1)
    rows, columns = true.nonzero(as_tuple=True)
    right = logits[rows, columns]
    rivals = torch.logaddexp(
        wrong[rows], logits.index_select(0, rows).masked_fill(~broader[rows], _NEVER).logsumexp(1)
    )
    ranking = softplus(rivals - right)[~broader[rows, columns]]
    return softplus(wrong).sum() + softplus(-right).sum() + ranking.sum()


def direction_loss(logits: Tensor, true: Tensor, false: Tensor, opposites: Tensor) -> Tensor:
    """A true triple should pass its reverse, where that is false. `opposites` has each row's."""
    rows, columns = (true & false[opposites]).nonzero(as_tuple=True)
    return softplus(logits[opposites[rows], columns] - logits[rows, columns]).sum()
