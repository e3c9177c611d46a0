"""The plain data that every format is read into and every result is written from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

_START = attrgetter("start")
_END = attrgetter("end")


class Span(NamedTuple):
    """Code points of a text, end excluded."""

    start: int
    end: int


class Mention(Span):
    """A place where the text names an entity."""

    __slots__ = ()


class WordRange(NamedTuple):
    """Indexes into `Document.words`, end excluded."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    mentions: tuple[Mention, ...]
    type: str | None = None
    id: str | None = None
    """Its key in a knowledge base."""
    aliases: tuple[str, ...] = ()
    """How the data spells its mentions, where it does so apart from the text."""
    scores: tuple[float | None, ...] = ()
    """Empty, or for each mention the chance that its link to the entity is right."""
    references: frozenset[Mention] = frozenset()
    """Those of `mentions` that are pronouns or descriptions, and not names."""

    def name_mentions(self) -> tuple[Mention, ...]:
        return tuple(mention for mention in self.mentions if mention not in self.references)

    def with_references(self, added: Iterable[Mention]) -> "Entity":
        new = set(added).difference(self.mentions)
        mentions = tuple(sorted({*self.mentions, *new})) if new else self.mentions
        return replace(self, mentions=mentions, references=self.references | new)


@dataclass(frozen=True, slots=True)
class Relation:
    """`head` and `tail` index the document's entities, and `evidence` its sentences."""

    head: int
    tail: int
    relation: str
    name: str | None = None
    score: float | None = None
    evidence: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Labelled:
    """Which labels of a document are complete. `None` means all.

    Where labels are complete, what they do not list is false. Elsewhere it is unknown.
    """

    types: frozenset[str] | None = None
    relations: frozenset[str] | None = None
    pairs: frozenset[tuple[int, int]] | None = None
    exceptions: frozenset[tuple[int, int, str]] = frozenset()
    """Head, tail and relation of the triples that are unknown all the same."""
    grouping: bool = True
    """Whether the mentions of one thing are one entity."""
    coreference: tuple[str, ...] | None = None
    """The kinds of mention whose links are all marked."""

    def covers(self, head: int, tail: int, relation: str) -> bool:
        return (
            (self.relations is None or relation in self.relations)
            and (self.pairs is None or (head, tail) in self.pairs)
            and (head, tail, relation) not in self.exceptions
        )


@dataclass(frozen=True, slots=True)
class Document:
    """`entities` and `relations` are `None` when unknown, and empty when there are none."""

    text: str
    words: tuple[Span, ...]
    sentences: tuple[Span, ...]
    entities: tuple[Entity, ...] | None = None
    relations: tuple[Relation, ...] | None = None
    id: object = None
    title: str | None = None
    speakers: tuple[str | None, ...] | None = None
    """Who says each word."""
    genre: str | None = None
    scheme: str | None = None
    """The guidelines that its coreference follows, such as `litbank`."""
    pages: tuple[int, ...] | None = None
    """The page on which each sentence starts, counted from 1."""
    labelled: Labelled | None = None
    """`None` when all of its labels are complete."""

    def text_of(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def word_texts(self) -> list[str]:
        return [self.text[start:end] for start, end in self.words]

    def word_range(self, span: Span) -> WordRange:
        """The words that `span` touches."""
        return WordRange(
            bisect_right(self.words, span.start, key=_END),
            bisect_left(self.words, span.end, key=_START),
        )

    def mention_at(self, words: WordRange) -> Mention:
        return Mention(self.words[words.start].start, self.words[words.end - 1].end)

    def sentence_index(self, span: Span) -> int:
        """The sentence in which `span` starts."""
        return bisect_right(self.sentences, span.start, key=_START) - 1

    def entity_ranges(self) -> list[list[WordRange]]:
        """For each entity, the words of each of its mentions."""
        return [[self.word_range(m) for m in entity.mentions] for entity in self.entities or ()]

    def without_references(self) -> "Document":
        if not any(entity.references for entity in self.entities or ()):
            return self
        entities = (
            replace(entity, mentions=entity.name_mentions(), scores=(), references=frozenset())
            for entity in self.entities or ()
        )
        return replace(self, entities=tuple(entities))

    def _repr_html_(self) -> str:
        from erica_plugins.export.html import notebook_view

        return notebook_view(self)
