"""The triples that a reward model learns from and scores."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath
from erica_plugins.formats.records import Record, read_records
from erica_plugins.knowledge.kb.names import name_key
from erica_plugins.text.phrases import DETERMINERS, Kind, describe

MAX_SLOT_CHARACTERS = 20_000
MAX_CONTEXT_PHRASES = 100
_WORD = re.compile(r"\w+")
_Slot = Annotated[str, Field(max_length=MAX_SLOT_CHARACTERS)]
_Context = Annotated[list[_Slot], Field(max_length=MAX_CONTEXT_PHRASES)]


class Example(NamedTuple):
    subject: str
    relation: str
    object: str
    subject_id: str | None = None
    relation_id: str | None = None
    object_id: str | None = None
    label: bool | None = None
    subject_context: tuple[str, ...] = ()
    """Phrases that the text has already used of the subject."""
    object_context: tuple[str, ...] = ()

    def ids(self) -> tuple[str | None, str | None, str | None]:
        return self.subject_id, self.relation_id, self.object_id

    def pair(self) -> tuple[str, ...]:
        """The two entities, in either order and under any spelling."""
        ends = (self.subject_id, self.subject), (self.object_id, self.object)
        return tuple(sorted(id_ or name_key(name.casefold()) for id_, name in ends))

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value not in (None, ())}


class _Example(Record):
    subject: _Slot
    relation: _Slot
    object: _Slot
    subject_id: str | None = None
    relation_id: str | None = None
    object_id: str | None = None
    label: bool | Annotated[int, Field(ge=0, le=1)] | None = None
    subject_context: _Context = []  # noqa: RUF012
    object_context: _Context = []  # noqa: RUF012


def parse_example(record: object) -> Example:
    parsed = _Example.parse(record)
    label = None if parsed.label is None else bool(parsed.label)
    return Example(**vars(parsed))._replace(
        label=label,
        subject_context=tuple(parsed.subject_context),
        object_context=tuple(parsed.object_context),
    )


def read_examples(path: StrPath) -> Iterator[Example]:
    place = None
    for place, record in read_records(path):
        with located(place):
            example = parse_example(record)
            if example.label is None:
                raise InputError("label: is missing")
        yield example
    if place is None:
        raise InputError(f"{path}: holds no examples")


def words_of(slot: str) -> list[str]:
    return _WORD.findall(slot.casefold())


def is_pronoun(slot: str) -> bool:
    return " " not in slot and describe([slot]).is_pronoun


def is_unresolved(example: Example) -> bool:
    """Whether its subject or object is a pronoun or starts with one, as "her boat" does."""
    return any(
        is_pronoun(slot) or DETERMINERS.get(slot.partition(" ")[0].lower()) == Kind.POSSESSED
        for slot in (example.subject, example.object)
    )
