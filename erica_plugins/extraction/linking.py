"""Gives entities the ids of a knowledge base."""

from collections.abc import Sequence
from dataclasses import replace

from erica_plugins.document import Document, Entity
from erica_plugins.files import StrPath
from erica_plugins.knowledge.corpus.linking import Linker
from erica_plugins.knowledge.corpus.mentions import Referent
from erica_plugins.knowledge.kb.base import KnowledgeBase


def linked(documents: Sequence[Document], kb: StrPath) -> list[Document]:
    referents = [[Referent(_by_name(e)) for e in document.entities or ()] for document in documents]
    with KnowledgeBase(kb) as base:
        linker = Linker(base, [referent for own in referents for referent in own], {})
    found = []
    for document, own in zip(documents, referents, strict=True):
        pairs = zip(document.entities or (), linker.link(own, document), strict=True)
        found.append(replace(document, entities=tuple(replace(e, id=to.id) for e, to in pairs)))
    return found


def _by_name(entity: Entity) -> Entity:
    """A shorter alias, such as a surname, is too often the whole name of something else."""
    return replace(entity, aliases=(), name=max((entity.name, *entity.aliases), key=len))
