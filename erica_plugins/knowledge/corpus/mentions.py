"""Joins an article's links and recognised names into entities, each with the page it may have."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from erica_plugins.document import Entity, Mention, Span
from erica_plugins.knowledge.corpus.passages import Passage
from erica_plugins.knowledge.kb.names import name_key, page_title


class Referent(NamedTuple):
    entity: Entity
    page: str | None = None
    """The Wikipedia title that the article gives it."""


def referents_of(
    passages: Sequence[Passage], found: Sequence[Sequence[Entity]]
) -> list[list[Referent]]:
    """For each passage of one article. `found` is what a recogniser found in each."""
    # Wikipedia links only the first mention of a name, so a link holds for the whole article.
    pages: dict[str, str] = {}
    for passage in passages:
        for link in passage.links:
            pages.setdefault(name_key(passage.document.text_of(link.span)), link.title)
    if passages and (title := passages[0].document.title):
        names = _names_of_subject(title, [entity for entities in found for entity in entities])
        pages |= {name_key(name): page_title(title) for name in names}
    return [_referents(*pair, pages) for pair in zip(passages, found, strict=True)]


def merged(entities: Iterable[Entity]) -> Entity:
    """One entity with every mention, named as it first appears."""
    entities = list(entities)
    types = [entity.type for entity in entities if entity.type]
    return replace(
        min(entities, key=lambda entity: entity.mentions),
        aliases=tuple(sorted({name for e in entities for name in (e.name, *e.aliases)})),
        mentions=tuple(sorted({mention for entity in entities for mention in entity.mentions})),
        type=max(types, key=types.count, default=None),
    )


def _names_of_subject(title: str, entities: Sequence[Entity]) -> set[str]:
    """The title and, for a person, the surname and the forms with middle names."""
    name = title.partition(" (")[0]
    words = name.split()
    if len(words) < 2 or not all(word[0].isupper() for word in (words[0], words[-1])):
        return {name}
    forms = [entity for entity in entities if _is_form_of(entity.name.split(), words)]
    is_person = 3 * sum(entity.type == "PER" for entity in forms) > len(forms)
    return {name, *(entity.name for entity in forms if is_person)}


def _is_form_of(words: list[str], name: list[str]) -> bool:
    return words == name[-1:] or (words[:1], words[-1:]) == (name[:1], name[-1:])


def _referents(passage: Passage, found: Sequence[Entity], pages: dict[str, str]) -> list[Referent]:
    groups: dict[tuple[str | None, str], list[Entity]] = defaultdict(list)
    for link in passage.links:
        types = (e.type for e in found if any(_overlap(m, link.span) for m in e.mentions))
        anchor = Entity(
            passage.document.text_of(link.span), (Mention(*link.span),), next(types, None)
        )
        groups[link.title, ""].append(anchor)
    unlinked = list(_outside_links(passage, found))
    full_names = _full_names([*(e for group in groups.values() for e in group), *unlinked])
    for entity in unlinked:
        key = name_key(entity.name)
        if key not in pages:
            key = full_names.get(entity.name, key)
        groups[(pages[key], "") if key in pages else (None, key)].append(entity)
    return [Referent(merged(entities), page) for (page, _), entities in groups.items()]


def _outside_links(passage: Passage, found: Sequence[Entity]) -> Iterator[Entity]:
    for entity in found:
        free = [m for m in entity.mentions if not any(_overlap(m, s) for s, _ in passage.links)]
        if free:
            yield replace(entity, mentions=tuple(free))


def _full_names(entities: Iterable[Entity]) -> dict[str, str]:
    """For each surname that only one person has, the key of that person's name."""
    keys = defaultdict(set)
    for entity in entities:
        if entity.type == "PER" and len(words := entity.name.split()) > 1:
            keys[words[-1]].add(name_key(entity.name))
    return {surname: people.pop() for surname, people in keys.items() if len(people) == 1}


def _overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end
