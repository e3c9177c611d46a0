"""The gender that a text's names suggest. It is a hint: many names are given to anyone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

from erica_plugins.text.phrases import DETERMINERS, PREPOSITIONS, PRONOUNS, Kind, word_set

TABLE = Path(__file__).with_suffix(".tsv")
_TITLES = {
    **dict.fromkeys(word_set("mr sir lord king prince duke uncle father brother"), Kind.HE),
    **dict.fromkeys(
        word_set("mrs ms miss madam dame lady queen princess duchess aunt mother sister"), Kind.SHE
    ),
}
_BEFORE_A_NAME = (
    PREPOSITIONS
    | DETERMINERS.keys()
    | PRONOUNS.keys()
    | word_set("and but when while although if because then later yesterday today dear")
)


def first_name_gender(word: str) -> Kind | None:
    return _genders().get(word.lower())


def word_genders(words: Sequence[str]) -> list[Kind | None]:
    """For each `plain` word of a name, the gender of the title or first name that leads to it.

    A surname on its own has the gender that it has in the text's fuller names, if they agree.
    """
    genders: list[Kind | None] = [None] * len(words)
    runs = list(_capitalised_runs(words))
    of_surname: defaultdict[str, set[Kind | None]] = defaultdict(set)
    for run in runs:
        gender = None
        for index in run:
            # Many surnames are first names too.
            if gender is None and (len(run) == 1 or index != run[-1]):
                word = words[index].rstrip(".").lower()
                gender = _TITLES.get(word) or first_name_gender(word)
            genders[index] = gender
        if len(run) > 1:
            of_surname[words[run[-1]]].add(gender)
    for run in runs:
        if (seen := of_surname.get(words[run[-1]])) and (len(run) == 1 or not genders[run[-1]]):
            known = seen - {None}
            if known or len(run) == 1:
                genders[run[-1]] = next(iter(known)) if len(known) == 1 else None
    return genders


def _capitalised_runs(words: Sequence[str]) -> Iterator[list[int]]:
    def is_in_name(index: int) -> bool:
        return words[index][:1].isupper() and words[index].lower() not in _BEFORE_A_NAME

    return (list(run) for is_name, run in groupby(range(len(words)), is_in_name) if is_name)


@cache
def _genders() -> dict[str, Kind]:
    rows = (line.split("\t") for line in TABLE.read_text("utf-8").splitlines() if line[0] != "#")
    return {name: Kind[kind] for kind, names in rows for name in names.split()}
