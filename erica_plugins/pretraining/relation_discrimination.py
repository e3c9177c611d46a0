"""RD: pairs of entities with the same relation are closer than other pairs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations
from random import Random
from typing import Any, NamedTuple

import torch
from allennlp.common.checks import ConfigurationError
from more_itertools import chunked
from overrides import overrides
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from erica_plugins.document import Document
from erica_plugins.encoding.pieces import PieceTokenizer
from erica_plugins.pretraining.contrastive import contrastive_loss
from erica_plugins.pretraining.objective import Objective, Outcome, Reading

Pair = tuple[int, int]

# Whether a pair is kept, given the sentences that mention each of its entities.
_PAIR_KINDS: dict[str, Callable[[set[int], set[int]], bool]] = {
    "all": lambda head, tail: True,
    "single_sentence": lambda head, tail: not head.isdisjoint(tail),
    "cross_sentence": set.isdisjoint,
}
_SIMILARITIES_PER_SLICE = 2**24
_PARTNER_DRAWS = 16


class Pairs(NamedTuple):
    """The pairs of one document, or of a whole batch."""

    identities: list[str]
    """For each entity, what makes it the same one in another document."""
    labelled: dict[Pair, list[str]]
    anchors: dict[str, list[Pair]]
    """For each relation, the labelled pairs that form positives."""
    negatives: list[Pair]
    """Drawn from all pairs, labelled or not."""


@Objective.register("relation_discrimination")
class RelationDiscrimination(Objective):
    """Each triple is an anchor once, so a relation is sampled in proportion to its count.

    - `pairs`: `all`, `single_sentence` or `cross_sentence`.
    - `anchors_per_relation`: the most that one document gives, so that a list of twenty
      countries, with its hundreds of triples, does not fill the batch.
    """

    name = "rd"

    def __init__(
        self,
        temperature: float = 0.05,
        negatives_per_document: int = 64,
        pairs: str = "all",
        anchors_per_relation: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if pairs not in _PAIR_KINDS:
            raise ConfigurationError(f"pairs is {pairs!r}: choose from {', '.join(_PAIR_KINDS)}")
        self._temperature = temperature
        self._negatives_per_document = negatives_per_document
        self._anchors_per_relation = anchors_per_relation
        self._keeps = _PAIR_KINDS[pairs]

    @overrides
    def prepare(
        self, document: Document, reading: Reading, tokenizer: PieceTokenizer, rng: Random
    ) -> Reading | None:
        entities = document.entities or ()
        sentences = [set(map(document.sentence_index, entity.mentions)) for entity in entities]
        pairs = [
            (head, tail)
            for head, tail in permutations(range(len(entities)), 2)
            if self._keeps(sentences[head], sentences[tail])
        ]
        if not pairs:
            return None
        labelled: dict[Pair, list[str]] = {}
        anchors: dict[str, list[Pair]] = {}
        for head, tail, label in sorted(
            {(r.head, r.tail, r.relation) for r in document.relations or ()}
        ):
            if head != tail and self._keeps(sentences[head], sentences[tail]):
                labelled.setdefault((head, tail), []).append(label)
                anchors.setdefault(label, []).append((head, tail))
        if most := self._anchors_per_relation:
            anchors = {label: rng.sample(g, min(len(g), most)) for label, g in anchors.items()}
        negatives = rng.sample(pairs, min(len(pairs), self._negatives_per_document))
        identities = [entity.id or entity.name.casefold() for entity in entities]
        return replace(reading, target=Pairs(identities, labelled, anchors, negatives))

    @overrides
    def outcome(self, tensors: Sequence[Tensor], targets: Sequence[Any], rng: Random) -> Outcome:
        entities, batch = torch.cat(list(tensors)), _joined(targets)
        positives = _positives(batch, rng)
        loss, correct = entities.new_zeros(()), 0
        if not positives or not batch.negatives:
            return Outcome(loss, 0, 0)
        candidates = _pair_vectors(entities, batch.negatives)
        is_negative = _NegativeMask(batch, entities.device)

        def slice_loss(
            rows: list[tuple[Pair, Pair, str]], entities: Tensor, candidates: Tensor
        ) -> tuple[Tensor, Tensor]:
            anchors, partners, relations = zip(*rows, strict=True)
            return contrastive_loss(
                _pair_vectors(entities, anchors),
                _pair_vectors(entities, partners),
                candidates,
                is_negative(anchors, relations),
                self._temperature,
            )

        # At the paper's batch size all similarities would take 8 GB, so no slice is kept.
        for rows in chunked(positives, max(1, _SIMILARITIES_PER_SLICE // len(candidates))):
            part, right = checkpoint(slice_loss, rows, entities, candidates, use_reentrant=False)
            loss, correct = loss + part, correct + int(right)
        return Outcome(loss, correct, len(positives))


class _NegativeMask:
    """A negative lacks the anchor's relation, and has neither of the anchor's entities."""

    def __init__(self, batch: Pairs, device: torch.device) -> None:
        numbers = {identity: number for number, identity in enumerate(batch.identities)}
        self._identities = torch.tensor([numbers[i] for i in batch.identities], device=device)
        self._candidates = self._identities_of(batch.negatives)
        self._holding: defaultdict[str, list[int]] = defaultdict(list)
        for column, pair in enumerate(batch.negatives):
            for relation in batch.labelled.get(pair, ()):
                self._holding[relation].append(column)

    def __call__(self, anchors: Sequence[Pair], relations: Sequence[str]) -> Tensor:
        """Shape: (anchors, candidates)"""
        own = self._identities_of(anchors)
        mask = (own[:, None, :, None] != self._candidates[None, :, None, :]).flatten(2).all(2)
        for row, relation in enumerate(relations):
            mask[row, self._holding[relation]] = False
        return mask

    def _identities_of(self, pairs: Sequence[Pair]) -> Tensor:
        return self._identities[self._identities.new_tensor(pairs)]


def _joined(documents: Sequence[Pairs]) -> Pairs:
    batch = Pairs([], {}, defaultdict(list), [])
    for identities, labelled, anchors, negatives in documents:
        shift = len(batch.identities)
        batch.identities.extend(identities)
        batch.labelled.update({(h + shift, t + shift): r for (h, t), r in labelled.items()})
        for relation, group in anchors.items():
            batch.anchors[relation].extend((h + shift, t + shift) for h, t in group)
        batch.negatives.extend((h + shift, t + shift) for h, t in negatives)
    return batch


def _positives(batch: Pairs, rng: Random) -> list[tuple[Pair, Pair, str]]:
    """Anchor, partner and relation. A partner with an entity of the anchor's is a last resort."""
    positives = []
    for relation, group in batch.anchors.items():
        for anchor in group if len(group) > 1 else ():
            own = {batch.identities[entity] for entity in anchor}
            drawn = [p for p in rng.sample(group, min(len(group), _PARTNER_DRAWS)) if p != anchor]
            partner = min(drawn, key=lambda pair: sum(batch.identities[e] in own for e in pair))
            positives.append((anchor, partner, relation))
    return positives


def _pair_vectors(entities: Tensor, pairs: Sequence[Pair]) -> Tensor:
    """Head and tail, concatenated. Shape: (pairs, 2 * hidden)"""
    return entities[torch.tensor(pairs, device=entities.device)].flatten(1)
