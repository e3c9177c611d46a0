"""Joins an article's links and recognised names into entities, each with the page it may have."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from erica_plugins.document import Entity, Mention, Span
from erica_plugins.knowledge.corpus.passages import Passage
from erica_plugins.knowledge.kb.names import name_key, page_title
from erica_plugins.text.names import compatible, group_names, parse_name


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
    """The title and, for a person, its other forms, such as the surname."""
    name = title.partition(" (")[0]
    words = name.split()
    if len(words) < 2 or not all(word[0].isupper() for word in (words[0], words[-1])):
        return {name}
    subject = parse_name(name, "PER")
    forms = [entity for entity in entities if compatible(parse_name(entity.name, "PER"), subject)]
    is_person = 3 * sum(entity.type == "PER" for entity in forms) > len(forms)
    return {name, *(entity.name for entity in forms if is_person)}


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
    """For each name of a person, the key of that person's longest."""
    names = sorted(
        {entity.name for entity in entities if entity.type == "PER"},
        key=lambda name: (-len(name), name),
    )
    groups = group_names([parse_name(name, "PER") for name in names])
    return {names[index]: name_key(names[group[0]]) for group in groups for index in group}


def _overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end
