"""The open triples that a mention touches, and how they read if it is some entity."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from more_itertools import unique_everseen

from erica_plugins.document import Document, Span
from erica_plugins.rewards.examples import Example
from erica_plugins.rewards.moves import Move
from erica_plugins.text.naming import plain_words
from erica_plugins.text.openie.triples import OpenTriple
from erica_plugins.text.phrases import DETERMINERS, Kind, describe

# A text first says what a thing is. The latest triples say what it is doing.
_FIRST_TRIPLES = 2
_LATEST_TRIPLES = 4
_COPULAS = ("is", "was", "are", "were")

Side = Literal["subject", "object"]


class Slot(NamedTuple):
    """One end of a triple."""

    span: Span
    side: Side
    triple: OpenTriple

    @property
    def text(self) -> str:
        return getattr(self.triple, self.side)

    def opposite(self) -> "Slot":
        subject, object_ = slots_of(self.triple)
        return object_ if self.side == "subject" else subject


def slots_of(triple: OpenTriple) -> tuple[Slot, Slot]:
    return Slot(triple.subject_span, "subject", triple), Slot(triple.object_span, "object", triple)


def with_possessions(triples: Iterable[OpenTriple]) -> Iterator[OpenTriple]:
    """Adds (her, has, boat) for "her boat", as the extractor does for "Anna's boat"."""
    for triple in triples:
        yield triple
        for slot in slots_of(triple):
            owner, _, thing = slot.text.partition(" ")
            if thing and DETERMINERS.get(owner.lower()) == Kind.POSSESSED:
                start, end = slot.span
                cut = start + len(owner)
                yield OpenTriple(owner, "has", thing, Span(start, cut), None, Span(cut + 1, end))


class Slots:
    """A mention fills a slot if the two have the same first word and the same head.

    `triples` are of the text as it stands, so no change of the clusters needs a new parse.
    """

    def __init__(self, document: Document, triples: Iterable[OpenTriple]) -> None:
        self._document, self._words = document, plain_words(document)
        self._entities = document.entities or ()
        self._slots: defaultdict[tuple[int, int], list[Slot]] = defaultdict(list)
        for triple in unique_everseen(with_possessions(triples)):
            for slot in slots_of(triple):
                self._slots[self._key(slot.span)].append(slot)
        self._filled = [
            [slot for mention in sorted(entity.mentions) for slot in self.filled_by(mention)]
            for entity in self._entities
        ]
        self._names = {
            slot: entity.name
            for entity, slots in zip(self._entities, self._filled, strict=True)
            for slot in slots
        }

    def filled_by(self, mention: Span) -> list[Slot]:
        return self._slots.get(self._key(mention), [])

    def after(self, move: Move) -> list[Example]:
        """The triples that the mention touches, with the entities' names in both slots."""
        return [self.example(slot, move.entity) for slot in self.filled_by(move.mention)]

    def example(self, slot: Slot, entity: int | None) -> Example:
        name = slot.text if entity is None else self._entities[entity].name
        context = () if entity is None else self._context(entity, slot.span)
        opposite = slot.opposite()
        other = self._names.get(opposite, opposite.text)
        if slot.side == "subject":
            return Example(name, slot.triple.relation, other, subject_context=context)
        return Example(other, slot.triple.relation, name, object_context=context)

    def said_to_be(self, entity: int, before: Span) -> list[str]:
        """What the text has said that the entity is, such as "a painter"."""
        return [
            slot.triple.object
            for slot in self._filled[entity]
            if slot.side == "subject"
            and slot.triple.relation in _COPULAS
            and slot.triple.object_span.end <= before.start
        ]

    def _context(self, entity: int, place: Span) -> tuple[str, ...]:
        """From earlier sentences only: a later mention may be in the cluster because of this."""
        sentence = self._document.sentences[self._document.sentence_index(place)]
        slots = self._filled[entity]
        end = bisect_left(slots, sentence.start, key=lambda slot: slot.span.start)
        first = min(end, _FIRST_TRIPLES)
        kept = slots[:first] + slots[max(first, end - _LATEST_TRIPLES) : end]
        phrases = (p for slot in kept for p in (slot.triple.relation, slot.opposite().text))
        return tuple(dict.fromkeys(phrases))

    def _key(self, span: Span) -> tuple[int, int]:
        start, end = self._document.word_range(span)
        return start, describe(self._words[start:end] or [""]).head
