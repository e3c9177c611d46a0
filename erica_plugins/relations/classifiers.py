"""From two entities' vectors to a logit for each relation."""

import torch
from allennlp.common import Registrable
from overrides import overrides
from torch import Tensor, nn


class PairClassifier(nn.Module, Registrable):
    """The model passes `input_dim` and `num_relations` to the constructor."""

    default_implementation = "bilinear"

    def forward(self, entities: Tensor, pairs: Tensor) -> Tensor:
        """(entities, input) and (pairs, 2), which indexes them, to (pairs, relations)."""
        raise NotImplementedError


@PairClassifier.register("bilinear")
class BilinearClassifier(PairClassifier):
    """ERICA's: `head · W[relation] · tail`.

    `projection_dim` first maps heads and tails to that size, which shrinks W by its square.
    """

    # Few pairs hold any one relation. Starting there saves the steps that would learn it.
    _PRIOR_LOGIT = -6.0

    def __init__(
        self,
        input_dim: int,
        num_relations: int,
        projection_dim: int | None = None,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.head, self.tail = (
            nn.Sequential(nn.Linear(input_dim, projection_dim), nn.Tanh())
            if projection_dim
            else nn.Identity()
            for _ in range(2)
        )
        size = projection_dim or input_dim
        self.weight = nn.Parameter(torch.randn(size, num_relations, size) / size)
        self.bias = nn.Parameter(torch.full((num_relations,), self._PRIOR_LOGIT))

    @overrides
    def forward(self, entities: Tensor, pairs: Tensor) -> Tensor:
        # Each head meets W once, however many pairs it is in.
        heads, head_rows = pairs[:, 0].unique(return_inverse=True)
        tails, tail_rows = pairs[:, 1].unique(return_inverse=True)
        head_vectors = self.head(self.dropout(entities[heads]))
        tail_vectors = self.tail(self.dropout(entities[tails]))
        # Shape: (heads, relations, size)
        mapped = (head_vectors @ self.weight.flatten(1)).unflatten(1, self.weight.shape[1:])
        # Shape: (heads, relations, tails)
        table = mapped @ tail_vectors.T
        return table[head_rows, :, tail_rows] + self.bias
