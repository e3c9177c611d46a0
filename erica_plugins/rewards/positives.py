"""The true triples of the reward sets: from a knowledge base, and from text."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from random import Random
from typing import NamedTuple

from more_itertools import chunked

from erica_plugins.document import Document, Entity
from erica_plugins.errors import located
from erica_plugins.knowledge.corpus.linking import Linker
from erica_plugins.knowledge.corpus.mentions import Referent
from erica_plugins.knowledge.kb.base import KnowledgeBase
from erica_plugins.knowledge.kb.rows import Triple
from erica_plugins.rewards.examples import Example, is_unresolved
from erica_plugins.text.openie.triples import OpenTriple, TripleExtractor
from erica_plugins.text.phrases import PRONOUNS

_DOCUMENTS_PER_LOOKUP = 500


def sample_triples(base: KnowledgeBase, count: int, rng: Random) -> list[Triple]:
    return nsmallest(count, base.triples(), key=lambda _: rng.random())


def labelled(base: KnowledgeBase, triples: Sequence[Triple]) -> Iterator[Example]:
    """Each triple spelt with its labels. One that has no label is spelt as nothing."""
    entities = base.entities(id_ for head, _, tail in triples for id_ in (head, tail))
    relations = base.relations(triple.relation for triple in triples)
    for triple in triples:
        entries = (
            entities.get(triple.head),
            relations.get(triple.relation),
            entities.get(triple.tail),
        )
        subject, relation, object_ = ((entry and entry.label) or "" for entry in entries)
        yield Example(subject, relation, object_, *triple, label=True)


class Reading(NamedTuple):
    """A document's open triples, and the id of each subject and object that names an entity."""

    document: Document
    triples: list[OpenTriple]
    ids: dict[str, str | None]

    def linked(self, example: Example) -> Example:
        subject_id, object_id = self.ids.get(example.subject), self.ids.get(example.object)
        return example._replace(subject_id=subject_id, object_id=object_id)

    def examples(self) -> list[Example]:
        """True, unless a pronoun is left in it: or else it would pay to resolve nothing."""
        found = (self.linked(Example(*triple[:3])) for triple in self.triples)
        return [example._replace(label=not is_unresolved(example)) for example in found]


def readings(
    base: KnowledgeBase, documents: Iterable[tuple[str, Document]], extractor: TripleExtractor
) -> Iterator[Reading]:
    for batch in chunked(documents, _DOCUMENTS_PER_LOOKUP):
        found = []
        for place, document in batch:
            with located(place):
                triples = extractor(document.text, document.sentences)
            found.append((document, triples, _referents(document, triples)))
        linker = Linker(base, [r for *_, referents in found for r in referents.values()], {})
        for document, triples, referents in found:
            linked = linker.link(list(referents.values()), document)
            ids = {slot: entity.id for slot, entity in zip(referents, linked, strict=True)}
            yield Reading(document, triples, ids)


def text_examples(
    base: KnowledgeBase, documents: Iterable[tuple[str, Document]], extractor: TripleExtractor
) -> Iterator[Example]:
    """The true open triples."""
    return (e for read in readings(base, documents, extractor) for e in read.examples() if e.label)


def _referents(document: Document, triples: list[OpenTriple]) -> dict[str, Referent]:
    """In an article, the last word of its title stands for the whole, as a surname does."""
    title = (document.title or "").partition(" (")[0]
    slots = dict.fromkeys(slot for triple in triples for slot in (triple.subject, triple.object))
    return {
        slot: Referent(Entity(title if title.split()[-1:] == [slot] else slot, ()), None)
        for slot in slots
        if slot.lower() not in PRONOUNS
    }
