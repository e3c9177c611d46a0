"""Scores mentions, or pairs of them, against the text and the examples of labels."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize, pad

ROLE_DIM = 48
# Adam moves a weight by about the learning rate, which is too slow for a logit.
_SCALE = 10.0
_TINY = 1e-6


class Cues(NamedTuple):
    """The words that may state a pair's relation, such as "supplies" or "owner"."""

    words: Tensor
    """The meaning and the letters of each. Shape: (words, 2 * input)"""
    attention: Tensor
    """That a word is the cue, with the head as its doer or the tail. Shape: (2, items, words)"""


class Items(NamedTuple):
    meanings: Tensor
    """Compared with a label's text as it is. Shape: (items, input)"""
    roles: Tensor
    """Compared with what is learned of a label, such as its direction. Shape: (items, ROLE_DIM)"""
    priors: Tensor
    """The logit of having any label. Shape: (items,)"""
    likeness: Tensor
    """Compared with examples, by cosine. Shape: (items, any)"""
    cues: Cues | None = None


class Queries(NamedTuple):
    """Labels, ready to be scored against."""

    vectors: Tensor
    """Shape: (labels, input + ROLE_DIM + 1)"""
    cues: Tensor
    """The meaning and the letters of a name. Shape: (labels, 2 * input)"""
    head_does: Tensor
    """The chance that the head is the doer of the name: of "owns", and not of "owned by"."""
    prototypes: Tensor | None = None
    """The mean likeness of a label's examples. Shape: (labels, any)"""
    example_counts: Tensor | None = None


class LabelMatcher(nn.Module):
    """Each of `own_labels`, which a user trains on, also gets a free vector."""

    def __init__(self, input_dim: int, own_labels: int, hidden_dim: int = 128) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.read = nn.Linear(3 * input_dim, hidden_dim)
        self.roles = nn.Linear(hidden_dim, ROLE_DIM + 2)
        self.cue_weights = nn.Parameter(torch.tensor([0.5, 0.6, 0.1]))
        # For one example, and for many: the weights of the text and of the likeness, and a shift.
        self.blend = nn.Parameter(torch.tensor([[0.08, 0.8, -0.4], [0.05, 1.6, -1.0]]))
        size = input_dim + ROLE_DIM + 1
        self.own = nn.Parameter(torch.zeros(own_labels, size)) if own_labels else None

    def queries(self, texts: Tensor, trust: float, own: Tensor | None = None) -> Queries:
        """`texts` is from `LabelTexts`. `own` counts from 1, or is 0."""
        names, descriptions, _, letters = texts.unbind(1)
        hidden = gelu(self.read(self.dropout(texts[:, :3].flatten(1)) * _SCALE))
        roles, head_does = self.roles(hidden).split(ROLE_DIM + 1, dim=1)
        vectors = torch.cat([normalize(names + descriptions), trust * roles], dim=1)
        if own is not None and self.own is not None:
            vectors = vectors + pad(self.own, (0, 0, 1, 0))[own]
        cues = torch.cat([names, normalize(letters)], dim=1)
        return Queries(vectors, cues, head_does[:, 0].sigmoid())

    def forward(self, items: Items, queries: Queries) -> Tensor:
        """Logits. Shape: (items, labels)"""
        ones = items.priors.new_ones(len(items.priors), 1)
        matches = torch.cat([_SCALE * items.meanings, items.roles, ones], 1) @ queries.vectors.T
        if items.cues:
            matches = matches + self._cue_matches(items.cues, queries)
        if queries.prototypes is not None and queries.example_counts is not None:
            counts = queries.example_counts
            few = 1 / counts.clamp(min=1)[:, None]
            text, alike, shift = _SCALE * (few * self.blend[0] + (1 - few) * self.blend[1]).T
            likeness = items.likeness @ (alike[:, None] * queries.prototypes).T
            matches = matches * text.where(counts > 0, 1) + likeness + shift * (counts > 0)
        return matches + items.priors[:, None]

    def _cue_matches(self, cues: Cues, queries: Queries) -> Tensor:
        """Nothing here is learned of one label, so it works as well for a new one."""
        by_meaning, by_letters, weight = _SCALE * self.cue_weights
        meanings, letters = cues.words.chunk(2, dim=1)
        words = torch.cat([by_meaning * meanings, by_letters * letters], dim=1)
        as_doer, as_done = cues.attention @ (words @ queries.cues.T).exp()
        return weight * (torch.lerp(as_done, as_doer, queries.head_does) + _TINY).log()
