"""Checks on annotations that hold in every format."""

from collections.abc import Iterable
from difflib import get_close_matches
from unicodedata import normalize

from erica_plugins.document import Mention, Span
from erica_plugins.errors import InputError, recoverable
from erica_plugins.text.blanks import trimmed


class Spellings:
    """Refuses a label that differs from an earlier one only in case or in spaces around it."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}

    def check(self, field: str, label: str) -> None:
        known = self._known.setdefault(normalize("NFKC", label).strip().casefold(), label)
        if known != label:
            raise InputError(f"{field}: {label!r} is spelt {known!r} elsewhere; use one spelling")


class LabelSet:
    """The labels that a data set allows. Letter case and surrounding spaces do not count."""

    _MOST_LISTED = 5

    def __init__(self, labels: Iterable[str], source: str) -> None:
        self.labels = tuple(labels)
        self._source = source
        self._spellings = {label.strip().casefold(): label for label in self.labels}

    def spelling(self, field: str, label: str) -> str:
        if known := self._spellings.get(label.strip().casefold()):
            return known
        few = len(self.labels) <= self._MOST_LISTED
        likely = self.labels if few else get_close_matches(label, self.labels, n=1)
        hint = f"; expected {' or '.join(map(repr, likely))}" if likely else ""
        raise InputError(f"{field}: {label!r} is an unknown label, not one of {self._source}{hint}")


def check_index(field: str, index: int, count: int, things: str) -> None:
    if not 0 <= index < count:
        raise InputError(f"{field}: {index} is out of range: the document has {count} {things}")


def check_indexes(field: str, indexes: Iterable[int], count: int, things: str) -> None:
    """For indexes that nothing else is looked up by while the record is read."""
    for index in indexes:
        with recoverable():
            check_index(field, index, count, things)


def check_span(field: str, start: int, end: int, length: int, whole: str) -> None:
    if start >= end:
        raise InputError(f"{field}: the span ({start}, {end}) is empty or reversed")
    if start < 0 or end > length:
        raise InputError(f"{field}: the span ({start}, {end}) is outside {whole}")


def visible_mention(field: str, text: str, span: Span) -> Mention:
    """The mention at `span`, less any blanks at its edges."""
    content = trimmed(text, span)
    if content is None:
        raise InputError(f"{field}: the mention {text[slice(*span)]!r} holds only blank characters")
    return Mention(*content)
