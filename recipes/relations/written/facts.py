"""Turns what a text states into labels: what follows from it, and what is left unknown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from recipes.relations.written.patterns import HERE, read_table

Fact = tuple[str, int, int]
_IMPLIED = read_table(HERE / "implied.txt")
_KIN = {"P22", "P25", "P26", "P40", "P3373"}
_CONTAINED = {"P131", "P17", "P30", "P361", "P706", "P749", "P127"}


def _follow(fact: Fact, traits: Sequence[str]) -> Iterator[tuple[bool, Fact]]:
    relation, head, tail = fact
    for key in (relation, f"{relation}/{traits[tail]}"):
        for entry in _IMPLIED.get(key, "").split():
            ends = (tail, head) if "~" in entry else (head, tail)
            yield "?" not in entry, (entry.lstrip("?~"), *ends)


def _closure(facts: Iterable[Fact], traits: Sequence[str]) -> tuple[set[Fact], set[Fact]]:
    true: set[Fact] = set()
    unknown: set[Fact] = set()
    waiting = list(facts)
    while waiting:
        fact = waiting.pop()
        if fact not in true:
            true.add(fact)
            for certain, other in _follow(fact, traits):
                (waiting.append if certain else unknown.add)(other)
    return true, unknown


def _through_a_third(facts: set[Fact]) -> Iterator[Fact]:
    """What two facts in a chain suggest, which no word of the text states."""
    for (first, start, middle), (second, via, end) in product(facts, facts):
        if middle == via and start != end:
            if second in _CONTAINED:
                yield first, start, end
                yield second, start, end
            elif first in _KIN and second in _KIN:
                yield from ((relation, start, end) for relation in _KIN)


def label(
    stated: Iterable[Fact], arguable: Iterable[Fact], traits: Sequence[str]
) -> tuple[list[Fact], list[Fact]]:
    """The true and the unknown facts. `traits` has each entity's gender, or else its kind."""
    true, unknown = _closure(stated, traits)
    for more in _closure([*arguable, *_through_a_third(true)], traits):
        unknown |= more

    def in_schema(facts: set[Fact]) -> list[Fact]:
        return sorted(fact for fact in facts if re.fullmatch(r"P\d+", fact[0]))

    return in_schema(true), in_schema(unknown - true)
