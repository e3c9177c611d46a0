"""Keeps the documents and the entity pairs of evaluation files out of a corpus."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Self

from erica_plugins.document import Document, Entity
from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath
from erica_plugins.formats.documents import parse_document
from erica_plugins.formats.records import read_records
from erica_plugins.formats.sentence_json import from_sentence, is_sentence
from erica_plugins.knowledge.corpus.linking import names_of
from erica_plugins.knowledge.kb.base import KnowledgeBase
from erica_plugins.knowledge.kb.names import name_key

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Exclusion:
    """It errs towards dropping: a pair is known by every name and every id that it may have."""

    titles: set[str]
    texts: set[bytes]
    pairs: set[frozenset[str]]

    @classmethod
    def read(cls, paths: Sequence[StrPath], base: KnowledgeBase) -> Self:
        documents = [document for path in paths for document in _read(path)]
        entities = [entity for document in documents for entity in document.entities or ()]
        named = base.named(name for entity in entities for name in names_of(entity))

        def marks(entity: Entity) -> set[str]:
            ids = {match.id for name in names_of(entity) for match in named[name]}
            return _marks(entity) | ids

        pairs = {
            frozenset(pair)
            for document in documents
            for head, tail in _pairs(document)
            for pair in product(marks(head), marks(tail))
        }
        # Other sources give "Kelvar (band)" the title "Kelvar".
        titles = [t for d in documents if d.title for t in (d.title, d.title.partition(" (")[0])]
        return cls(set(map(_letters, titles)), {_digest(d.text) for d in documents}, pairs)

    def has_title(self, title: str | None) -> bool:
        return title is not None and _letters(title) in self.titles

    def has_text(self, text: str) -> bool:
        return bool(self.texts) and _digest(text) in self.texts

    def has_pair(self, head: Entity, tail: Entity) -> bool:
        return any(frozenset(pair) in self.pairs for pair in product(_marks(head), _marks(tail)))


def _read(path: StrPath) -> list[Document]:
    documents = []
    for place, record in read_records(path):
        with located(place):
            documents.append((from_sentence if is_sentence(record) else parse_document)(record))
    if not documents:
        raise InputError(f"{path}: holds no documents to exclude")
    return documents


def _pairs(document: Document) -> Iterable[tuple[Entity, Entity]]:
    entities = document.entities or ()
    if document.relations is None:  # In a blind test set, any pair may be an answer.
        return combinations(entities, 2)
    return ((entities[r.head], entities[r.tail]) for r in document.relations)


def _marks(entity: Entity) -> set[str]:
    return set(filter(None, [entity.id, *map(name_key, names_of(entity))]))


def _letters(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text.casefold()) or text


def _digest(text: str) -> bytes:
    return hashlib.sha256(_letters(text).encode()).digest()
