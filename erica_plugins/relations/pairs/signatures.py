"""Which types of entity a relation can join."""

from collections.abc import Iterable, Sequence

import torch
from allennlp.common import Registrable
from torch import Tensor, nn

from erica_plugins.document import Document


class TypeSignatures(nn.Module, Registrable):
    """Rules out a head or tail whose type has under `min_share` of a relation's training facts.

    It rules out nothing for an unknown type, or a relation with fewer than `min_facts`. The model
    offers `labels` and `types` to the constructor, and counts as it trains.
    """

    default_implementation = "counted"
    counts: Tensor

    def __init__(
        self,
        labels: Sequence[str],
        types: Sequence[str],
        min_share: float = 0.01,
        min_facts: int = 30,
    ) -> None:
        super().__init__()
        self._labels = {label: number for number, label in enumerate(labels)}
        self._types: dict[str | None, int] = {name: n for n, name in enumerate(types)}
        self._min_share = min_share
        self._min_facts = min_facts
        self._counted: set[int] = set()
        # Axes: the role, head or tail; the type; the relation.
        self.register_buffer("counts", torch.zeros(2, len(types), len(labels), dtype=torch.int32))

    def count(self, document: Document) -> None:
        """A text counts once, however many epochs read it."""
        if (key := hash(document.text)) in self._counted:
            return
        self._counted.add(key)
        entities = document.entities or ()
        cells = [
            (role, self._types[entities[end].type], self._labels[triple.relation])
            for triple in document.relations or ()
            for role, end in enumerate((triple.head, triple.tail))
            if triple.score is None and triple.relation in self._labels
            if entities[end].type in self._types
        ]
        index = torch.tensor(cells, dtype=torch.long, device=self.counts.device).view(-1, 3)
        self.counts.index_put_(index.unbind(1), self.counts.new_ones(()), accumulate=True)

    def forward(self, types: Iterable[str | None], pairs: Tensor) -> Tensor:
        """Whether each relation is possible, for `pairs` of `types`. Shape: (pairs, relations)"""
        totals = self.counts.sum(1, keepdim=True)
        fits = (self.counts >= self._min_share * totals) | (totals < self._min_facts)
        as_head, as_tail = nn.functional.pad(fits, (0, 0, 0, 1), value=True)
        numbers = pairs.new_tensor([self._types.get(name, -1) for name in types])[pairs]
        return as_head[numbers[:, 0]] & as_tail[numbers[:, 1]]


TypeSignatures.register("counted")(TypeSignatures)
