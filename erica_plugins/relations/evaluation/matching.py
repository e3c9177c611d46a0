"""Matches the entities found in raw text to the gold entities."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from erica_plugins.document import Document, Entity, Mention


def match_by_mention(found: Sequence[Entity], gold: Sequence[Entity]) -> list[int | None]:
    """For each found entity, the gold entity that shares the most exact mention spans with it."""
    owners: defaultdict[Mention, list[int]] = defaultdict(list)
    for index, entity in enumerate(gold):
        for mention in entity.mentions:
            owners[mention].append(index)
    votes = (Counter(index for m in entity.mentions for index in owners[m]) for entity in found)
    return [max(counts, key=counts.__getitem__, default=None) for counts in votes]


def match_exactly(found: Sequence[Entity], gold: Sequence[Entity]) -> list[int | None]:
    """For each found entity, the gold entity with the very same mention spans."""
    indexes = {frozenset(entity.name_mentions()): index for index, entity in enumerate(gold)}
    return [indexes.get(frozenset(entity.mentions)) for entity in found]


def with_gold_references(found: Document, gold: Document) -> Document:
    """Gives found entities the labelled pronouns, which in `extract` come from the resolver."""
    labelled = gold.entities or ()
    entities = list(found.entities or ())
    for index, match in enumerate(match_by_mention(entities, labelled)):
        if match is not None:
            entities[index] = entities[index].with_references(labelled[match].references)
    return replace(found, entities=tuple(entities))
