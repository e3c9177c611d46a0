"""The units of a corpus's input, before any slow work is done on them."""

from typing import Any, Literal, NamedTuple


class Article(NamedTuple):
    """It holds only JSON's types, so that it can wait on disk for a worker."""

    place: str
    """Where it came from, for messages."""
    form: Literal["text", "wikitext", "record"]
    content: Any
    """A string, or the JSON of a document that has its own words or entities."""
    title: str | None = None
    id: Any = None


class Redirect(NamedTuple):
    title: str
    target: str
