"""Labelled entities as the model finds them, to train pairs the way they are predicted."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from erica_plugins.document import Document, Entity, Mention
from erica_plugins.relations.entities.mentions import TypedMention


def as_found(document: Document, found: Iterable[TypedMention]) -> Document:
    """Found mentions, with their own edges and types, replace the labelled ones that they touch.

    Labelled entities keep their numbers, so the labels hold. Other found names follow them.
    """
    entities = document.entities or ()
    owners: dict[int, tuple[int, Mention]] = {}
    spelt: dict[str, int] = {}
    for index, entity in enumerate(entities):
        for mention in entity.name_mentions():
            owners |= dict.fromkeys(range(*document.word_range(mention)), (index, mention))
            spelt.setdefault(document.text_of(mention), index)
    replaced: set[tuple[int, Mention]] = set()
    gained: defaultdict[int, dict[Mention, str]] = defaultdict(dict)
    count = len(entities)
    for words, kind in found:
        mention = document.mention_at(words)
        if touched := next((owners[word] for word in range(*words) if word in owners), None):
            replaced.add(touched)
        index = touched[0] if touched else spelt.setdefault(document.text_of(mention), count)
        count = max(count, index + 1)
        gained[index][mention] = kind

    def seen(index: int) -> Entity:
        entity = entities[index] if index < len(entities) else Entity("", ())
        kept = (mention for mention in entity.mentions if (index, mention) not in replaced)
        types = Counter(gained[index].values())
        kind = max(types, key=types.__getitem__, default=entity.type)
        return replace(entity, mentions=tuple(sorted({*kept, *gained[index]})), type=kind)

    return replace(document, entities=tuple(map(seen, range(count))))
