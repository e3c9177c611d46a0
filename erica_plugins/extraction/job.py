"""What is done to one batch of records, in this process or on a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from erica_plugins.document import Document, Entity
from erica_plugins.errors import InputError, located
from erica_plugins.extraction.comparison import compared
from erica_plugins.extraction.extractor import Extractor, Settings
from erica_plugins.formats.document_json import to_json
from erica_plugins.formats.documents import parse_document
from erica_plugins.formats.sources import Source
from erica_plugins.knowledge.corpus.linking import Linker
from erica_plugins.knowledge.corpus.mentions import Referent
from erica_plugins.knowledge.kb.base import KnowledgeBase
from erica_plugins.relations.evaluation.matching import match_by_mention

Outcome = dict[str, Any] | str
"""A document's result, or the problem with it."""

_DECIMALS = 4

# A Ray worker keeps its models from one batch to the next.
extractor_for = lru_cache(maxsize=1)(Extractor)


@dataclass(frozen=True)
class Job:
    settings: Settings
    kb: str | None = None
    find_entities: bool = False

    def __call__(self, sources: Sequence[Source]) -> list[Outcome]:
        extractor = extractor_for(self.settings)
        try:
            return self._outcomes(extractor, sources)
        except InputError as error:
            if len(sources) == 1:
                return [str(error)]
        half = len(sources) // 2
        return self(sources[:half]) + self(sources[half:])

    def _outcomes(self, extractor: Extractor, sources: Sequence[Source]) -> list[Outcome]:
        given = list(map(_document, sources))
        with located(sources[0].place):
            inputs = [replace(d, entities=None) for d in given] if self.find_entities else given
            found = extractor.annotate(inputs)
        if self.kb:
            found = _linked(found, self.kb)
        outcomes: list[Outcome] = []
        for gold, document in zip(given, found, strict=True):
            result = to_json(document)
            for triple in result["relations"]:
                triple["score"] = round(triple["score"], _DECIMALS)
            if gold.relations is not None and all(r.score is None for r in gold.relations):
                matches: Sequence[int | None] = range(len(result["entities"]))
                if self.find_entities:
                    matches = match_by_mention(document.entities or (), gold.entities or ())
                result = compared(result, gold, matches, extractor.relation_names)
            outcomes.append(result)
        return outcomes


def _document(source: Source) -> Document:
    if source.problem:
        raise InputError(source.problem)
    with located(source.place):
        document = parse_document(source.record)
    is_nameless = document.id is None and document.title is None
    return replace(document, id=source.place) if is_nameless else document


def _linked(documents: Sequence[Document], kb: str) -> list[Document]:
    referents = [[Referent(_by_name(e)) for e in document.entities or ()] for document in documents]
    with KnowledgeBase(kb) as base:
        linker = Linker(base, [referent for own in referents for referent in own], {})
    linked = []
    for document, own in zip(documents, referents, strict=True):
        pairs = zip(document.entities or (), linker.link(own, document), strict=True)
        linked.append(replace(document, entities=tuple(replace(e, id=to.id) for e, to in pairs)))
    return linked


def _by_name(entity: Entity) -> Entity:
    """A shorter alias, such as a surname, is too often the whole name of something else."""
    return replace(entity, aliases=(), name=max((entity.name, *entity.aliases), key=len))
