"""Matches the entities found in raw text to the gold entities."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from erica_plugins.document import Entity, Mention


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
    indexes = {frozenset(entity.mentions): index for index, entity in enumerate(gold)}
    return [indexes.get(frozenset(entity.mentions)) for entity in found]
