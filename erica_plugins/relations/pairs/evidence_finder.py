"""Which sentences show that a pair is related."""

from collections.abc import Sequence

import torch
from allennlp.common import Registrable
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.relations.pairs.neighbourhoods import Neighbourhood


class EvidenceFinder(nn.Module, Registrable):
    """Learns evidence from the attention of the `context` feature, (pairs, heads, words)."""

    default_implementation = "attention"

    def forward(self, place: Neighbourhood, pairs: Tensor, attention: Tensor) -> list[list[int]]:
        """The document's sentences for each pair: one or more, in order."""
        raise NotImplementedError

    def loss(
        self, place: Neighbourhood, pairs: Tensor, attention: Tensor, gold: Sequence[set[int]]
    ) -> Tensor:
        raise NotImplementedError


@EvidenceFinder.register("attention")
class AttentionEvidence(EvidenceFinder):
    """As in DREEAM, labelled evidence teaches the attention where to look.

    A small network then decides on each sentence, from its attention and the entities in it.
    """

    _FEATURES = 9

    def __init__(self, hidden_dim: int = 32, weight: float = 0.2) -> None:
        super().__init__()
        self._weight = weight
        self.scorer = nn.Sequential(
            nn.Linear(self._FEATURES, hidden_dim), nn.ReLU(), nn.Linear(hidden_dim, 1)
        )

    @overrides
    def forward(self, place: Neighbourhood, pairs: Tensor, attention: Tensor) -> list[list[int]]:
        logits = self._logits(place, pairs, _shares(place, attention))
        chosen = (logits > 0) | (logits == logits.amax(1, keepdim=True))
        first = int(place.word_sentences[0])
        return [[first + n for n, yes in enumerate(row) if yes] for row in chosen.tolist()]

    @overrides
    def loss(
        self, place: Neighbourhood, pairs: Tensor, attention: Tensor, gold: Sequence[set[int]]
    ) -> Tensor:
        shares = _shares(place, attention)
        sentences = range(place.word_sentences[0], place.word_sentences[-1] + 1)
        wanted = shares.new_tensor([[n in own for n in sentences] for own in gold])
        guidance = -(nn.functional.normalize(wanted, p=1) * (shares + 1e-6).log()).sum()
        logits = self._logits(place, pairs, shares.detach())
        choice = nn.functional.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
        return self._weight * (guidance + choice)

    def _logits(self, place: Neighbourhood, pairs: Tensor, shares: Tensor) -> Tensor:
        """Shape: (pairs, sentences)"""
        # Shape: (pairs, 2, sentences)
        occurs = place.occurs_in[pairs].float()
        both = occurs.prod(1)
        features = [
            (shares + 1e-3).log() / 2,
            2 * shares / shares.amax(1, keepdim=True),
            *occurs.unbind(1),
            *(occurs / occurs.cumsum(2).clamp(min=1)).unbind(1),
            both,
            both / both.cumsum(1).clamp(min=1),
            both.amax(1, keepdim=True).expand_as(both),
        ]
        return self.scorer(torch.stack(features, dim=2))[..., 0]


def _shares(place: Neighbourhood, attention: Tensor) -> Tensor:
    """Each sentence's share of a pair's attention. Shape: (pairs, sentences)"""
    shares = attention.new_zeros(len(attention), place.occurs_in.shape[1])
    return shares.index_add(1, place.sentences, attention.mean(1))
