"""One change to a document's clusters."""

from dataclasses import replace
from typing import NamedTuple

from erica_plugins.document import Document, Entity, Mention


class Move(NamedTuple):
    mention: Mention
    entity: int | None
    """The index of the entity that it joins, which may be its own. With `None` it stands alone."""


def moved(document: Document, move: Move) -> Document:
    """With only the clusters of two or more mentions, and with every link sure."""
    entities: list[Entity] = []
    for index, entity in enumerate(document.entities or ()):
        joining = {move.mention} if index == move.entity else set()
        mentions = set(entity.mentions) - {move.mention} | joining
        if len(mentions) > 1:
            entities.append(Entity(entity.name, tuple(sorted(mentions)), entity.type))
    return replace(document, entities=tuple(entities))
