"""The labels that the heads train on: their wordings, and which of them can exclude each other."""

import random
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath
from erica_plugins.formats.records import Record, read_json
from erica_plugins.formats.schema import Label
from erica_plugins.relations.schema.label_texts import Wording

_FIRST_NAME_SHARE = 0.3
_REVERSED_SHARE = 0.4
_DESCRIBED_SHARE = 0.5


class Entry(Record):
    id: str
    """As the training documents spell it."""
    names: Annotated[list[str], Field(min_length=1)]
    description: str | None = None
    reversed: list[str] = Field(default_factory=list)
    """Names of a relation that read from its tail to its head."""
    parent: str | None = None
    """A type that includes this one."""
    set: str | None = None
    """Types of one set exclude each other, unless one includes the other."""


class _File(Record):
    entities: list[Entry]
    relations: list[Entry]


class Catalogue:
    """Of types, or of relations. With `varied`, each step words a label anew."""

    def __init__(self, entries: Sequence[Entry], varied: bool = True) -> None:
        self.entries, self._varied = entries, varied
        self.numbers = {entry.id: number for number, entry in enumerate(entries)}
        self._masks: dict[frozenset[str] | None, np.ndarray] = {}

    @classmethod
    def of_labels(cls, labels: Iterable[Label]) -> "Catalogue":
        """A user's labels, which are always worded as in prediction."""
        entries = [
            Entry(id=label.name, names=[label.wording or label.name], description=label.description)
            for label in labels
        ]
        return cls(entries, varied=False)

    def labels(self, complete: frozenset[str] | None) -> tuple[Label, ...]:
        """As a schema would give them, by name alone."""
        chosen = (self.entries[number] for number in np.flatnonzero(self.mask(complete)).tolist())
        return tuple(Label(entry.id, wording=entry.names[0]) for entry in chosen)

    def mask(self, complete: frozenset[str] | None) -> np.ndarray:
        if complete not in self._masks:
            flags = [complete is None or entry.id in complete for entry in self.entries]
            self._masks[complete] = np.array(flags, dtype=bool)
        return self._masks[complete]

    def worded(self, number: int, varied: bool) -> tuple[Wording, bool]:
        """A wording of a label, and whether that reads from the tail to the head."""
        entry = self.entries[number]
        if not (varied and self._varied):
            return (entry.names[0], entry.description), False
        is_reversed = bool(entry.reversed) and random.random() < _REVERSED_SHARE
        names = entry.reversed if is_reversed else entry.names
        name = names[0] if random.random() < _FIRST_NAME_SHARE else random.choice(names)
        is_described = random.random() < _DESCRIBED_SHARE / (1 + 2 * is_reversed)
        return (name, entry.description if is_described else None), is_reversed

    @cached_property
    def includes(self) -> np.ndarray:
        """Row i marks type i and those that include it. Shape: (labels, labels)"""
        table = np.eye(len(self.entries), dtype=bool)
        for row, entry in zip(table, self.entries, strict=True):
            while entry.parent is not None and not row[self.numbers[entry.parent]]:
                row[self.numbers[entry.parent]] = True
                entry = self.entries[self.numbers[entry.parent]]
        return table

    @cached_property
    def rivals(self) -> np.ndarray:
        """Whether two types are of one set, and neither includes the other."""
        sets = np.array([entry.set or "" for entry in self.entries])
        return (sets == sets[:, None]) & (sets != "") & ~self.includes & ~self.includes.T

    @cached_property
    def kindred(self) -> np.ndarray:
        """Whether one type includes both."""
        return self.includes.astype(np.float32) @ self.includes.T > 0


def read_catalogues(path: StrPath) -> tuple[Catalogue, Catalogue]:
    content = read_json(path)
    with located(path):
        parsed = _File.parse(content)
        types = Catalogue(parsed.entities)
        for index, entry in enumerate(parsed.entities):
            if entry.parent is not None and entry.parent not in types.numbers:
                raise InputError(f"entities[{index}].parent: no type has the id {entry.parent!r}")
    return types, Catalogue(parsed.relations)
