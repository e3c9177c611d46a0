"""How plausible a triple is, from the pretrained encoder's reading of it and of its context."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.rewards.examples import Example
from erica_plugins.rewards.phrase_vectors import PhraseVectors
from erica_plugins.rewards.scorer import TripleScorer

_LIKENESSES = 7


@Model.register("encoded_triples")
class EncodedTriples(TripleScorer):
    """An entity is its name and what the text has said of it, so it need be in no graph.

    `context_dropout` is how often training hides the context, so that a lone triple works too.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: DocumentEncoder,
        hidden_dim: int = 128,
        dropout: float = 0.2,
        context_dropout: float = 0.2,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.encoder = encoder
        self._vectors = PhraseVectors(encoder)
        self._context_dropout = context_dropout
        size = encoder.get_output_dim()
        self._scale = size**0.5
        self._dropout = nn.Dropout(dropout)
        self.relation = nn.Linear(size, hidden_dim)
        self.subject = nn.Linear(2 * size, hidden_dim)
        self.object = nn.Linear(2 * size, hidden_dim)
        self.likeness = nn.Linear(2 * _LIKENESSES, hidden_dim)
        self.combine = nn.Linear(6 * hidden_dim, hidden_dim)
        self.output = nn.Sequential(nn.GELU(), nn.Linear(hidden_dim, 1))

    @overrides
    def _logits(self, examples: Sequence[Example]) -> Tensor:
        slots = self._encode([slot for example in examples for slot in example[:3]])
        subject, relation, object_ = slots.view(len(examples), 3, -1).unbind(1)
        is_shown = torch.rand(len(examples)) >= self._context_dropout * self.training
        shown = list(zip(examples, is_shown.tolist(), strict=True))
        head, head_likeness = self._entity(
            subject, relation, object_, [e.subject_context * keep for e, keep in shown]
        )
        tail, tail_likeness = self._entity(
            object_, relation, subject, [e.object_context * keep for e, keep in shown]
        )
        inputs = (self.subject, head), (self.relation, relation), (self.object, tail)
        s, r, o = (layer(self._dropout(vectors * self._scale)) for layer, vectors in inputs)
        hidden = self.combine(torch.cat([s, r, o, s * r, r * o, s * o], dim=1))
        likeness = self.likeness(torch.cat([head_likeness, tail_likeness], dim=1))
        return self.output(hidden + likeness)[:, 0]

    def _entity(
        self, name: Tensor, relation: Tensor, other: Tensor, contexts: list[tuple[str, ...]]
    ) -> tuple[Tensor, Tensor]:
        """Its name beside its mean context, and how like the rest of the triple those are."""
        sizes = name.new_tensor([len(context) for context in contexts])
        is_filled = torch.arange(max(1, int(sizes.max())), device=name.device) < sizes[:, None]
        phrases = name.new_zeros(*is_filled.shape, name.shape[1])  # (examples, phrases, hidden)
        if is_filled.any():
            phrases[is_filled] = self._encode(list(chain(*contexts)))
        mean = nn.functional.normalize(phrases.sum(1))
        rest = torch.stack([relation, other], dim=2)
        nearest = (phrases @ rest).amax(1)
        overall = (torch.stack([name, mean], dim=1) @ rest).flatten(1)
        likeness = torch.cat([4 * nearest, 4 * overall, sizes.log1p()[:, None]], dim=1)
        return torch.cat([name, mean], dim=1), likeness

    def _encode(self, phrases: list[str]) -> Tensor:
        return self._vectors(phrases).to(self.relation.weight.device)
