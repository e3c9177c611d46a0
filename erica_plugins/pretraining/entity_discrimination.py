"""ED: given a relation and a head, the tail is the entity closest to the head."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from random import Random
from typing import Any, NamedTuple

import torch
from overrides import overrides
from torch import Tensor

from erica_plugins.document import Document
from erica_plugins.encoding.pieces import PieceTokenizer
from erica_plugins.pretraining.contrastive import contrastive_loss
from erica_plugins.pretraining.objective import Objective, Outcome, Reading


class Query(NamedTuple):
    head: int
    tail: int
    negatives: list[bool]
    """For each entity. The head, and its other true tails for the relation, are not negatives."""


@Objective.register("entity_discrimination")
class EntityDiscrimination(Objective):
    """Asks about one triple of each document. The question is cut to `max_prefix` pieces."""

    name = "ed"

    def __init__(self, temperature: float = 0.05, max_prefix: int = 24, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._temperature = temperature
        self._max_prefix = max_prefix

    @overrides
    def prepare(
        self, document: Document, reading: Reading, tokenizer: PieceTokenizer, rng: Random
    ) -> Reading | None:
        triples = [r for r in document.relations or () if r.head != r.tail]
        if not triples:
            return None
        asked = rng.choice(triples)
        answers = {r.tail for r in triples if (r.head, r.relation) == (asked.head, asked.relation)}
        negatives = [i != asked.head and i not in answers for i in range(len(reading.entities))]
        if not any(negatives):
            return None
        start, end = rng.choice(reading.entities[asked.head])
        words = tokenizer((asked.name or asked.relation).split()) + reading.pieces[start:end]
        prefix = list(chain.from_iterable(words))[: self._max_prefix]
        return replace(reading, prefix=prefix, target=Query(asked.head, asked.tail, negatives))

    @overrides
    def outcome(self, tensors: Sequence[Tensor], targets: Sequence[Any], rng: Random) -> Outcome:
        losses, correct = zip(
            *(
                contrastive_loss(
                    entities[[query.head]],
                    entities[[query.tail]],
                    entities,
                    torch.tensor([query.negatives], device=entities.device),
                    self._temperature,
                )
                for entities, query in zip(tensors, targets, strict=True)
            ),
            strict=True,
        )
        return Outcome(torch.stack(losses).sum(), int(sum(correct)), len(targets))
