"""Tells a hyphen that only breaks a word over two lines from one that the word has."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

_HYPHENS = "-\u2010\xad"
_WORD = re.compile(r"\w+")
_COMPOUND = re.compile(r"\b(?=(\w+[-\u2010]\w+))")
_BROKEN_START = re.compile(rf"\b(\w+)[{_HYPHENS}]$")
_NO_SPACE_AFTER = re.compile(r"\w[—–/]$")


class LineJoiner:
    """Goes by the document's own spelling elsewhere, and then by a dictionary."""

    def __init__(self, lines: Sequence[str]) -> None:
        text = "\n".join(lines).lower()
        self._compounds = {found.replace("\u2010", "-") for found in _COMPOUND.findall(text)}
        self._words = set(_WORD.findall(text))
        # Chromium writes the hyphens that it adds as U+2010, and the writer's as they were typed.
        is_typed = any("\u2010" in found for found in _COMPOUND.findall(text))
        self._added = "\xad" if is_typed else "\xad\u2010"

    def before(self, line: str, following: str) -> str:
        """The line as it stands before the next of its paragraph."""
        start, end = _BROKEN_START.search(line), _WORD.match(following)
        if not (start and end):
            return line if _NO_SPACE_AFTER.search(line) else f"{line} "
        if line[-1] in self._added:
            return line[:-1]
        if following.startswith(("and ", "or ")):  # As in "pre- and post-war".
            return f"{line} "
        return line[:-1] if self._is_one_word(start[1], end[0]) else line

    def _is_one_word(self, start: str, end: str) -> bool:
        whole = (start + end).lower()
        if f"{start}-{end}".lower() in self._compounds or not whole.isalpha():
            return False
        if whole in self._words:
            return True
        if end[0].isupper() and not start.isupper():
            return False
        if whole in _dictionary():
            return True
        # In "Oslo-based" or "Kelvar-owned", only the end need be a word.
        return not (end.lower() in _dictionary() and (start[0].isupper() or start in _dictionary()))


@cache
def _dictionary() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker(language="en")
