"""What each mention is: its type, and the pronoun that it would take."""

from collections.abc import Sequence

from torch import Tensor, nn

from erica_plugins.coref.choices import Choice
from erica_plugins.document import Document
from erica_plugins.text.phrases import PRONOUNS, Kind

THIRD_PERSONS = (Kind.HE, Kind.SHE, Kind.IT, Kind.THEY)
_IGNORED = -100


class Traits(nn.Module):
    """Two linear classifiers. A cluster's own pronouns are the labels of the second."""

    def __init__(self, input_dim: int, types: Sequence[str]) -> None:
        super().__init__()
        self.types = list(types)
        self.output = nn.Linear(input_dim, len(THIRD_PERSONS) + len(types))
        for parameter in self.parameters():
            nn.init.zeros_(parameter)

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities. Shapes: (mentions, third persons) and (mentions, types)"""
        pronouns, types = self.output(vectors).split([len(THIRD_PERSONS), len(self.types)], dim=1)
        return pronouns.log_softmax(1), types.log_softmax(1)

    def loss(self, document: Document, vectors: Tensor, clusters: Tensor) -> Tensor:
        """`clusters` numbers each mention's entity in `document`, and is negative for none."""
        wanted = clusters.new_tensor(self._labels(document)).view(-1, 2)[clusters[clusters >= 0]]
        found = zip(self(vectors[clusters >= 0]), wanted.unbind(1), strict=True)
        losses = (
            -own[labels != _IGNORED, labels[labels != _IGNORED]].sum() for own, labels in found
        )
        return sum(losses, vectors.new_zeros(()))

    def _labels(self, document: Document) -> list[tuple[int, int]]:
        labels = []
        for entity in document.entities or ():
            kinds = {PRONOUNS.get(document.text_of(m).lower()) for m in entity.mentions}
            taken = [index for index, kind in enumerate(THIRD_PERSONS) if kind in kinds]
            kind = self.types.index(entity.type) if entity.type in self.types else _IGNORED
            labels.append((taken[0] if len(taken) == 1 else _IGNORED, kind))
        return labels


def best_type(choices: Sequence[Choice], types: Sequence[str]) -> str | None:
    """The likeliest type of a thing, from its mentions. Pronouns count only if it has no others."""
    telling = [choice for choice in choices if not choice.candidate.phrase.is_pronoun] or choices
    totals = map(sum, zip(*(choice.candidate.types for choice in telling), strict=True))
    return max(zip(totals, types, strict=False), default=(0, None))[1]
