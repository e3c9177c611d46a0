"""The shape of a word: its capitals and digits, which a lower-casing encoder cannot see."""

import re
from enum import IntEnum
from functools import lru_cache

from erica_plugins.text.blanks import without_blanks


class Shape(IntEnum):
    """Trained models index their weights by these numbers."""

    OTHER = 0
    """Symbols, scripts that have no case, and words that show nothing. Padding is 0 too."""
    LOWER = 1
    TITLE = 2
    UPPER = 3
    INITIAL = 4
    """One capital, with or without a full stop."""
    MIXED = 5
    """Such as "McKay" and "iPhone"."""
    DIGITS = 6
    YEAR = 7
    """Such as "1987" and "1980s"."""
    NUMBER = 8
    """Digits and punctuation, such as "3.5" and "12/05/2020"."""
    ALPHANUMERIC = 9
    PUNCTUATION = 10
    ABBREVIATION = 11
    """A capitalised word that keeps its full stop, such as "Corp." and "Ph.D."."""


NUM_SHAPES = len(Shape)
_YEAR = re.compile(r"(1\d|20)\d\d(['’]?s)?")
_PUNCTUATION = re.compile(r"""[-.,;:!?'"`()\[\]{}/‐-―‘-‟…«»]+|-[LR][RSC]B-""")


@lru_cache(maxsize=1 << 15)
def word_shape(word: str) -> int:
    word = without_blanks(word)
    if _PUNCTUATION.fullmatch(word):
        return Shape.PUNCTUATION
    letters = "".join(filter(str.isalpha, word))
    if any(map(str.isdigit, word)):
        if _YEAR.fullmatch(word):
            return Shape.YEAR
        return Shape.ALPHANUMERIC if letters else Shape.DIGITS if word.isdigit() else Shape.NUMBER
    if letters.islower():
        return Shape.LOWER
    if letters.isupper():
        return Shape.UPPER if len(letters) > 1 else Shape.INITIAL
    if letters.lower() == letters:
        return Shape.OTHER
    if letters[0].isupper() and word.endswith("."):
        return Shape.ABBREVIATION
    return Shape.TITLE if word.istitle() or letters.istitle() else Shape.MIXED
