"""Recognises the documents that resolvers and rewards are scored on, in any other source."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from more_itertools import sliding_window

from erica_plugins.formats.conll2012 import name_and_part
from erica_plugins.formats.coref_files import read_listings
from erica_plugins.rewards.examples import words_of

_GAP = "gap/gap-validation.tsv"
_SETS = ("wikicoref/dev.conll", _GAP, "gum/dev", "gum/test", "litbank/dev")
_RUN_OF_WORDS = 12


class HeldOut:
    """Another revision of an article has its title, or shares a run of words with it."""

    def __init__(self, titles: Iterable[str], texts: Iterable[str]) -> None:
        self._titles = set(map(_title_key, titles))
        self._runs = {run for text in texts for run in _runs(text)}

    @classmethod
    def read(cls, data: Path) -> Self:
        documents = [listing.document for listing in read_listings([data / s for s in _SETS])]
        titles = [name_and_part(document.id)[0] for document in documents]
        with (data / _GAP).open(encoding="utf-8") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            titles += [unquote(row["URL"].partition("/wiki/")[2]) for row in rows]
        return cls(titles, (document.text for document in documents))

    def has(self, title: str | None, text: str) -> bool:
        return _title_key(title or "") in self._titles or not self._runs.isdisjoint(_runs(text))


def _title_key(title: str) -> tuple[str, ...]:
    return tuple(words_of(title.replace("_", " ").partition(" (")[0]))


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    return sliding_window(words_of(text), _RUN_OF_WORDS)
