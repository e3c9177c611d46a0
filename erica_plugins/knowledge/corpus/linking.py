"""Links entities to a knowledge base, and looks up the triples between them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from erica_plugins.document import Document, Entity, Relation
from erica_plugins.knowledge.corpus.mentions import Referent
from erica_plugins.knowledge.kb.base import KnowledgeBase
from erica_plugins.knowledge.kb.names import name_key
from erica_plugins.knowledge.kb.rows import Kind, Name

_UNLINKED_TYPES = {"TIME", "NUM"}


class Linker:
    """Holds the part of the knowledge base that some referents need, fetched at once."""

    def __init__(
        self, base: KnowledgeBase, referents: Sequence[Referent], pages: Mapping[str, str | None]
    ) -> None:
        """`pages` has the end of the redirects from every referent's page."""
        self._pages = pages
        titles = [title for title in pages.values() if title]
        self._titled = base.titled(titles)
        self._named = base.named([*titles, *(n for r in referents for n in names_of(r.entity))])
        given = {referent.entity.id for referent in referents if referent.entity.id}
        ids = given | {name.id for names in self._named.values() for name in names}
        entries = base.entities(ids)
        self._have_a_page = {id_ for id_, entry in entries.items() if entry.title}
        # These come from a user's CSV, whose aliases are there on purpose.
        self._own = {id_ for id_, entry in entries.items() if entry.label == id_}
        self._relations: dict[tuple[str, str], list[str]] = defaultdict(list)
        for head, relation, tail in base.triples_among(ids):
            if head != tail:
                self._relations[head, tail].append(relation)
        self._entries = base.relations(r for found in self._relations.values() for r in found)

    def link(self, referents: Sequence[Referent], document: Document) -> list[Entity]:
        """The entities of one document, each with an `id` where one candidate stands out."""
        options = [self._candidates(referent) for referent in referents]
        options = [{str(document.id)} if str(document.id) in ids else ids for ids in options]
        sure = {id_ for ids in options if len(ids) == 1 for id_ in ids}
        return [
            replace(referent.entity, id=self._choose(ids, sure))
            for referent, ids in zip(referents, options, strict=True)
        ]

    def relations(self, entities: Sequence[Entity]) -> Iterator[Relation]:
        linked = [(index, entity.id) for index, entity in enumerate(entities) if entity.id]
        for (head, head_id), (tail, tail_id) in permutations(linked, 2):
            for relation in self._relations.get((head_id, tail_id), ()):
                entry = self._entries.get(relation)
                yield Relation(head, tail, relation, (entry and entry.label) or relation)

    def _candidates(self, referent: Referent) -> set[str]:
        entity = referent.entity
        if entity.id:
            return {entity.id}
        if referent.page:
            return self._candidates_of_page(referent.page)
        if entity.type in _UNLINKED_TYPES:
            return set()
        for name in names_of(entity):
            safe = [n for n in self._named[name] if _is_safe(n, name, n.id in self._own)]
            if ids := _surest(safe):
                return ids
        return set()

    def _candidates_of_page(self, page: str) -> set[str]:
        title = self._pages[page]
        if title is None:
            return set()
        if title in self._titled:
            return {self._titled[title]}
        # Tables have no titles, so names stand in. An entity with another page is another thing.
        return _surest([name for name in self._named[title] if name.id not in self._have_a_page])

    def _choose(self, ids: set[str], sure: set[str]) -> str | None:
        """Among namesakes, the only one that has a triple with an entity that is not in doubt."""
        if len(ids) > 1:
            ids = {id_ for id_ in ids if any(self._are_related(id_, other) for other in sure)}
        return next(iter(ids)) if len(ids) == 1 else None

    def _are_related(self, first: str, second: str) -> bool:
        return (first, second) in self._relations or (second, first) in self._relations


def names_of(entity: Entity) -> list[str]:
    """Its spellings, the longest and so the least ambiguous first."""
    return sorted({entity.name, *entity.aliases}, key=lambda name: (-len(name), name))


def _surest(names: Sequence[Name]) -> set[str]:
    by_kind = ({name.id for name in names if name.kind is kind} for kind in Kind)
    return next(filter(None, by_kind), set())


def _is_safe(match: Name, name: str, is_own: bool) -> bool:
    """One word is too often an alias by chance, as Union is of the EU, unless it abbreviates."""
    words = name.removeprefix("the ").removeprefix("The ").split()
    is_distinct = match.kind is not Kind.ALIAS or len(words) > 1 or "".join(words).isupper()
    return (is_own or is_distinct) and len(name_key(name)) > 1
