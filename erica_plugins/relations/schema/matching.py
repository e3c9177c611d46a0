"""Scores mentions, or pairs of them, against the text and the examples of labels."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize, pad

ROLE_DIM = 48
# Adam moves a weight by about the learning rate, which is too slow for a logit.
_SCALE = 10.0
# Training would choose more, since there every label's text is familiar.
_TEXT_BESIDE_EXAMPLES = 0.35


class Items(NamedTuple):
    meanings: Tensor
    """Compared with a label's text as it is. Shape: (items, input)"""
    roles: Tensor
    """Compared with what is learned of a label, such as its direction. Shape: (items, ROLE_DIM)"""
    priors: Tensor
    """The logit of having any label. Shape: (items,)"""
    likeness: Tensor
    """Compared with examples, by cosine. Shape: (items, any)"""


class Queries(NamedTuple):
    """Labels, ready to be scored against."""

    vectors: Tensor
    """Shape: (labels, input + ROLE_DIM + 1)"""
    meanings: Tensor
    """Their text, with nothing learned. Shape: (labels, input)"""
    has_own: bool = False
    """Whether a user trained any of them."""
    prototypes: Tensor | None = None
    """The mean likeness of a label's examples. Shape: (labels, any)"""
    example_counts: Tensor | None = None


class LabelMatcher(nn.Module):
    """Each of `own_labels`, which a user trains on, also gets a free vector."""

    def __init__(self, input_dim: int, own_labels: int, hidden_dim: int = 128) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.read = nn.Linear(3 * input_dim, hidden_dim)
        self.roles = nn.Linear(hidden_dim, ROLE_DIM + 1)
        # For one example, and for many: the weight of the likeness, and a shift.
        self.blend = nn.Parameter(torch.tensor([[1.2, -0.3], [2.2, -0.8]]))
        size = input_dim + ROLE_DIM + 1
        self.own = nn.Parameter(torch.zeros(own_labels, size)) if own_labels else None

    def queries(self, texts: Tensor, own: Tensor) -> Queries:
        """`texts` is from `LabelTexts`. `own` counts from 1, or is 0."""
        meanings = normalize(texts[:, 0] + texts[:, 1])
        roles = self.roles(gelu(self.read(self.dropout(texts.flatten(1)) * _SCALE)))
        vectors = torch.cat([meanings, roles], dim=1)
        if self.own is not None:
            vectors = vectors + pad(self.own, (0, 0, 1, 0))[own]
        return Queries(vectors, meanings, bool(own.any()))

    def forward(self, items: Items, queries: Queries) -> Tensor:
        """Logits. Shape: (items, labels)"""
        ones = items.priors.new_ones(len(items.priors), 1)
        matches = torch.cat([_SCALE * items.meanings, items.roles, ones], 1) @ queries.vectors.T
        if queries.prototypes is not None and queries.example_counts is not None:
            counts = queries.example_counts
            few = 1 / counts.clamp(min=1)[:, None]
            alike, shift = _SCALE * torch.lerp(self.blend[1], self.blend[0], few).T
            likeness = items.likeness @ (alike[:, None] * queries.prototypes).T
            matches = matches.where(counts == 0, _TEXT_BESIDE_EXAMPLES * matches + likeness + shift)
        return matches + items.priors[:, None]

    @staticmethod
    def leanings(items: Items, queries: Queries) -> Tensor:
        """How far the roles lift each label's logit above the others'. Shape: (items, labels)"""
        parts = pad(items.roles, (0, 1), value=1) @ queries.vectors[:, -ROLE_DIM - 1 :].T
        parts = parts - parts.mean(1, keepdim=True)
        counts = queries.example_counts
        return parts if counts is None else parts.where(counts == 0, _TEXT_BESIDE_EXAMPLES * parts)
