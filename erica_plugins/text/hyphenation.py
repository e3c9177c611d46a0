"""Tells a word that is broken at a line's end ("Kel-var") from a compound ("Oslo-based")."""

import re
from collections import Counter

from erica_plugins.text.phrases import word_set

_BROKEN = re.compile(r"([-\u2010\xad][ \t]*(?:\r\n?|\n)[ \t\f]*)(?=([^\W\d_]{2,}))")
_FIRST_PART = re.compile(r"[\w-]*\Z")
_LONGEST_PART = 40
_WORD = re.compile(r"\w+(?:-\w+)*")
_JOINER = "\u2060"
_STARTS_A_COMPOUND = word_set(
    "well self half vice non anti then long short high low full part two three four five six "
    "seven eight nine twenty thirty forty fifty sixty seventy eighty ninety first second third"
)
_ENDS_A_COMPOUND = word_set(
    "based born owned backed run made built funded controlled listed registered headquartered "
    "educated trained speaking related known winning style era old year term time founder wife "
    "husband president elect"
)


def with_words_joined(text: str) -> str:
    """`text` with word joiners for each hyphen and line break inside a word. Offsets stay."""
    if not _BROKEN.search(text):
        return text
    counts = Counter(_WORD.findall(text.lower()))

    def joined(match: re.Match[str]) -> str:
        first = _FIRST_PART.search(text, max(0, match.start() - _LONGEST_PART), match.start())
        is_word = first and (match[0][0] == "\xad" or _is_one_word(first[0], match[2], counts))
        return _JOINER * len(match[0]) if is_word else match[0]

    return _BROKEN.sub(joined, text)


def _is_one_word(first: str, second: str, counts: Counter[str]) -> bool:
    """How the text spells it elsewhere decides, if it does."""
    if len(first) < 2 or not first[-2:].isalpha():
        return False
    if counts[(first + second).lower()] or counts[f"{first}-{second}".lower()]:
        return counts[(first + second).lower()] >= counts[f"{first}-{second}".lower()]
    if first.isupper() or second[0].isupper():
        return first.isupper() and second.isupper()
    is_a_name_elsewhere = first.istitle() and len(first) > 3 and counts[first.lower()] > 1
    return not (
        is_a_name_elsewhere
        or first.lower() in _STARTS_A_COMPOUND
        or second in _ENDS_A_COMPOUND
        or ("-" in first and first.rpartition("-")[2] in ("in", "of", "to", "the", "and", "year"))
    )
