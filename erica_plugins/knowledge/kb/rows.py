"""What the readers of knowledge base files yield."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """Kinds of name, from the surest to the least sure."""

    TITLE = "title"
    LABEL = "label"
    ALIAS = "alias"


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str


class Name(NamedTuple):
    id: str
    kind: Kind
    name: str


class EntityName(Name):
    __slots__ = ()


class RelationName(Name):
    __slots__ = ()


Row = Triple | EntityName | RelationName
