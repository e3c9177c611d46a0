"""A schema: the entity types and relations that a user asks for."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Annotated, Any, TypeVar
from unicodedata import normalize

from pydantic import ConfigDict, Field, StringConstraints, field_validator

from erica_plugins.document import Span
from erica_plugins.errors import InputError, located
from erica_plugins.formats.checks import check_span, visible_mention
from erica_plugins.formats.records import Record, read_json
from erica_plugins.text.blanks import without_blanks

MAX_LABELS = 500
MAX_EXAMPLES = 2000
_MOST_OCCURRENCES = 50


@dataclass(frozen=True)
class Example:
    text: str
    spans: tuple[Span, ...]
    """A type's mention, or a relation's head and tail."""


@dataclass(frozen=True)
class Label:
    name: str
    description: str | None = None
    head: tuple[str, ...] | None = None
    """The types that a relation's head may have. `None` allows all."""
    tail: tuple[str, ...] | None = None
    examples: tuple[Example, ...] = ()
    wording: str | None = None
    """What the heads read, where the name is only a code."""


@dataclass(frozen=True)
class Schema:
    """`None` stands for the model's own types or relations."""

    entities: tuple[Label, ...] | None = None
    relations: tuple[Label, ...] | None = None
    source: str = field(default="schema", compare=False, repr=False)
    """Its place in messages."""


def label_key(name: str) -> str:
    """Equal for names that differ only in case, and in spaces or underscores."""
    return " ".join(normalize("NFKC", name).casefold().replace("_", " ").split())


class _Strict(Record):
    # A misspelt key would silently drop a description or a restriction.
    model_config = ConfigDict(extra="forbid")


class _Offsets(_Strict):
    start: int
    end: int


_Text = Annotated[str, StringConstraints(max_length=5000)]


class _MentionExample(_Strict):
    text: _Text
    mention: Any = None


class _PairExample(_Strict):
    text: _Text
    head: Any
    tail: Any


class _Item(_Strict):
    name: Annotated[str, StringConstraints(max_length=200)]
    description: Annotated[str, StringConstraints(max_length=2000)] | None = None

    @field_validator("name")
    @classmethod
    def _is_visible(cls, name: str) -> str:
        if not without_blanks(label_key(name)):
            raise ValueError("is empty")
        return name


class _Type(_Item):
    examples: list[_MentionExample] = Field(default_factory=list)

    @field_validator("examples", mode="before")
    @classmethod
    def _of_bare_mentions(cls, examples: object) -> object:
        return _expanded(examples, "text")


class _Relation(_Item):
    head: Annotated[list[str], Field(min_length=1)] | None = None
    tail: Annotated[list[str], Field(min_length=1)] | None = None
    examples: list[_PairExample] = Field(default_factory=list)

    @field_validator("head", "tail", mode="before")
    @classmethod
    def _of_one_type(cls, types: object) -> object:
        return [types] if isinstance(types, str) else types


class _Schema(_Strict):
    entities: list[_Type] | None = None
    relations: list[_Relation] | None = None

    @field_validator("entities", "relations", mode="before")
    @classmethod
    def _of_bare_names(cls, items: object) -> object:
        return _expanded(items, "name")


def _expanded(items: object, key: str) -> object:
    if not isinstance(items, list | tuple):
        return items
    return [{key: item} if isinstance(item, str) else item for item in items]


def read_schema(source: object) -> Schema:
    """From a JSON file's path, or from the same as a dict."""
    if isinstance(source, Schema):
        return source
    place = "schema"
    if isinstance(source, str | os.PathLike):
        place, source = os.fspath(source), read_json(source)
    with located(place):
        if isinstance(source, Mapping):
            source = dict(source)
            lists = (items for items in source.values() if isinstance(items, list | tuple))
            _check_count("entities and relations", sum(map(len, lists)), MAX_LABELS, "labels")
        parsed = _Schema.parse(source)
        items = [*(parsed.entities or ()), *(parsed.relations or ())]
        _check_count("examples", sum(len(i.examples) for i in items), MAX_EXAMPLES, "in all")
        return Schema(
            _labels("entities", parsed.entities), _labels("relations", parsed.relations), place
        )


def _check_count(key: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"{key}: there are {count:,} {things}, and the limit is {limit:,}")


Item = TypeVar("Item", _Type, _Relation)


def _labels(key: str, items: Sequence[Item] | None) -> tuple[Label, ...] | None:
    if items is None:
        return None
    labels, firsts = [], dict[str, int]()
    for index, item in enumerate(items):
        place = f"{key}[{index}]"
        if (first := firsts.setdefault(label_key(item.name), index)) != index:
            raise InputError(f"{place}.name: {item.name!r} repeats {key}[{first}]")
        examples = (_example(f"{place}.examples[{n}]", e) for n, e in enumerate(item.examples))
        head, tail = (getattr(item, end, None) for end in ("head", "tail"))
        ends = head and tuple(head), tail and tuple(tail)
        labels.append(Label(item.name, item.description, *ends, tuple(examples)))
    return tuple(labels)


def _example(place: str, example: Any) -> Example:
    text = example.text
    if isinstance(example, _MentionExample):
        mention = text if example.mention is None else example.mention
        return Example(text, (next(_places(f"{place}.mention", mention, text)),))
    ends = (_places(f"{place}.{end}", getattr(example, end), text) for end in ("head", "tail"))
    pairs = [(head, tail) for head, tail in product(*ends) if head != tail]
    if not pairs:
        raise InputError(f"{place}.tail: is the same words as the head")

    def apart_then_close(pair: tuple[Span, Span]) -> tuple[bool, int]:
        gap = max(span.start for span in pair) - min(span.end for span in pair)
        return gap < 0, gap

    return Example(text, min(pairs, key=apart_then_close))


def _places(place: str, given: object, text: str) -> Iterator[Span]:
    """Offsets, or each place of a string: as whole words and in its own case, if there are such."""
    if isinstance(given, Mapping):
        with located(place):
            offsets = _Offsets.parse(dict(given))
        check_span(place, offsets.start, offsets.end, len(text), "the example's text")
        yield visible_mention(place, text, Span(offsets.start, offsets.end))
        return
    if not (isinstance(given, str) and without_blanks(given)):
        raise InputError(f"{place}: expected words of the text, or an object of start and end")
    words = r"\s+".join(map(re.escape, given.split()))
    for pattern in (rf"(?<!\w){words}(?!\w)", rf"(?i)(?<!\w){words}(?!\w)", f"(?i){words}"):
        if found := list(re.finditer(pattern, text))[:_MOST_OCCURRENCES]:
            yield from (Span(*match.span()) for match in found)
            return
    raise InputError(f"{place}: {given!r} is not in the example's text")
