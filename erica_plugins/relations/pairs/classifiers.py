"""From two entities' vectors to a logit for each relation."""

import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor, nn

# Few pairs hold any one relation. Starting there saves the steps that would learn it.
_PRIOR_LOGIT = -6.0


class PairClassifier(nn.Module, Registrable):
    """The model offers `input_dim`, `num_relations` and `feature_dim` to the constructor."""

    default_implementation = "bilinear"
    takes_features = False
    """Whether `forward` has a third argument, (pairs, features), for the model's pair features."""

    def forward(self, entities: Tensor, pairs: Tensor) -> Tensor:
        """(entities, input) and (pairs, 2), which indexes them, to (pairs, relations)."""
        raise NotImplementedError


@PairClassifier.register("bilinear")
class BilinearClassifier(PairClassifier):
    """ERICA's: `head · W[relation] · tail`.

    `projection_dim` first maps heads and tails to that size, which shrinks W by its square.
    """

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
        self.bias = nn.Parameter(torch.full((num_relations,), _PRIOR_LOGIT))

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


@PairClassifier.register("grouped_bilinear")
class GroupedBilinearClassifier(PairClassifier):
    """ATLOP's: head and tail are each mixed with the pair's features, then multiplied in groups.

    A pair costs `hidden_dim * group_size` products. ATLOP has 768 and 64, and so 48 times ours.
    """

    takes_features = True

    def __init__(
        self,
        input_dim: int,
        num_relations: int,
        feature_dim: int = 0,
        hidden_dim: int = 256,
        group_size: int = 4,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        if hidden_dim % group_size:
            raise ConfigurationError("hidden_dim must be a multiple of group_size")
        self._group_size = group_size
        self.dropout = nn.Dropout(dropout)
        self.entities = nn.Linear(input_dim, 2 * hidden_dim)
        self.features = nn.Linear(feature_dim, 2 * hidden_dim, bias=False) if feature_dim else None
        self.output = nn.Linear(hidden_dim * group_size, num_relations)
        nn.init.constant_(self.output.bias, _PRIOR_LOGIT)

    @overrides(check_signature=False)
    def forward(self, entities: Tensor, pairs: Tensor, features: Tensor | None = None) -> Tensor:
        as_head, as_tail = self.entities(self.dropout(entities)).chunk(2, dim=1)
        both = torch.cat(
            [as_head.index_select(0, pairs[:, 0]), as_tail.index_select(0, pairs[:, 1])], 1
        )
        if self.features:
            both = both + self.features(features)
        # Shape: (pairs, group size, groups). The long axis is last, which is faster.
        heads, tails = both.tanh().unflatten(1, (2, self._group_size, -1)).unbind(1)
        return self.output((heads[:, :, None] * tails[:, None]).flatten(1))
