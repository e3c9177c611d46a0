"""The kinds of entity that merging treats in their own ways, under the labels in common use."""

from enum import StrEnum


class Kind(StrEnum):
    PERSON = "person"
    ORGANISATION = "organisation"
    PLACE = "place"
    DATE = "date"
    NUMBER = "number"
    UNKNOWN = ""


UNTELLING = (Kind.PLACE, Kind.DATE, Kind.NUMBER)
"""Many entities share one of these, and its spellings differ without conflict."""

_LABELS = {
    Kind.PERSON: ("per", "people", "peop", "human"),
    Kind.ORGANISATION: ("org", "organization", "company"),
    Kind.PLACE: ("loc", "location", "gpe", "city", "country"),
    Kind.DATE: ("time", "year"),
    Kind.NUMBER: ("num", "cardinal", "ordinal", "money", "percent", "quantity"),
}
_KINDS = {label: kind for kind, labels in _LABELS.items() for label in (kind, *labels)}

VALUE_LABELS = tuple(
    str(label) for label, kind in _KINDS.items() if kind in (Kind.DATE, Kind.NUMBER)
)
"""That two entities share a date or a number does not connect them."""


def kind_of(type_: str | None) -> str:
    """A `Kind`, or else the user's own type."""
    label = (type_ or "").strip().lower()
    return _KINDS.get(label, label)
