"""Tells a line that was only wrapped from a heading, a list item or a line of a signature."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from erica_plugins.document import Document
from erica_plugins.text.lexicon import (
    AUXILIARIES,
    CLOSING_ABBREVIATIONS,
    CONJUNCTIONS,
    LEADING_ABBREVIATIONS,
    NEEDS_A_NEXT_WORD,
    OTHER_ABBREVIATIONS,
    SENTENCE_OPENERS,
    is_verb,
)
from erica_plugins.text.marks import without_marks
from erica_plugins.text.phrases import word_set

_LINE = re.compile(r"([^\n\r\v\x85\u2028\u2029]*)(?:\r\n|.|\Z)", re.DOTALL)
_ITEM = re.compile(
    r"""(?P<bullet>[•◦▪‣●·]|[-*+–—](?=\s))
    | (?P<number>\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)](?=\s)|[A-Z]\)(?=\s))
    | (?P<label>(?:\[?\d\d?:\d\d(?::\d\d)?\]?\s)?
        [A-ZÀ-Þ][\w.'’-]{0,20}(?:\ [A-ZÀ-Þ\d(][\w.'’)-]{0,20}){0,3}:(?!\S)
        | [A-Z]{3,20}[\w ,.]{0,30}(?:\(\w{2,12}\)\ ?[-–—]|\ ?(?:--|—)))""",
    re.VERBOSE,
)
# A Markdown heading, a row of a table, or a rule.
_STANDS_ALONE = re.compile(r"#{1,6}\s|\||[^\t]*\t[^\t]*\t|[-=_*~\s]{2,}\Z")
_ENDS_WITH_A_STOP = re.compile(r"""[.!?…。]["'”’)\]]{0,3}\Z""")
_HOLDS_A_STOP = re.compile(r"""[^\W_A-Z]{3}["”)]?[.!?]["'”’)]{0,3}\s""")
# A name of several words, perhaps an aside, and a verb.
_CLAUSE = re.compile(
    r"(?:[A-Z][\w.'’-]{0,30} ){1,4}[A-Z][\w'’-]{0,30}(?:, [^,]{1,80},)? "
    r"(?:[a-z]+(?:ed|s)|said|will)\b"
)
_JOINS_CLAUSES = CONJUNCTIONS | word_set("who whom whose which said says after before as")
_AROUND_A_WORD = "\"'“”‘’()[],;:.!?"
_ABBREVIATIONS = CLOSING_ABBREVIATIONS | OTHER_ABBREVIATIONS
_LEADING = LEADING_ABBREVIATIONS | {"Dr"}
# In characters. Nobody wraps text at a width outside these.
_NARROWEST, _WIDEST = 24, 200
# How many lines to each side show the width at which the text is wrapped.
_NEAR = 6


def paragraph_starts(document: Document) -> list[int]:
    """The sentences that come first, after a blank line, or after a line break that is no wrap."""
    sentences = document.sentences
    offsets = [0, *hard_breaks(document.text, without_marks(document.text))]
    starts = {bisect_left(sentences, offset, key=attrgetter("start")) for offset in offsets}
    return sorted(starts - {len(sentences)})


def hard_breaks(text: str, prose: str) -> list[int]:
    """Where each line starts that does not continue the one before.

    `prose` is `text` without its marks.
    """
    return _Page(text, prose).breaks()


class _Line(NamedTuple):
    start: int
    content: str
    words: list[str]
    width: int
    indent: int
    quoting: int
    """How many times an e-mail has quoted it."""
    item: str | None
    """What it seems to start with: a `bullet`, a `number` or a `label`: a speaker or a dateline."""


def _line(text: str, match: re.Match[str]) -> _Line:
    content = match[1].strip()
    written = text[match.start() : match.end(1)].rstrip()
    indent = len(match[1]) - len(match[1].lstrip())
    item = _ITEM.match(content)
    quoting = written.count(">", 0, indent)
    kind = item.lastgroup if item else None
    return _Line(match.start(), content, content.split(), len(written), indent, quoting, kind)


class _Page:
    def __init__(self, text: str, prose: str) -> None:
        self._lines = [_line(text, match) for match in _LINE.finditer(prose)]
        self._wrapped_widths = [
            line.width if line.words and below.words and _runs_on(line, below) else 0
            for line, below in pairwise(self._lines)
        ]

    def breaks(self) -> list[int]:
        lines, found = self._lines, []
        for is_filled, group in groupby(range(len(lines)), key=lambda i: bool(lines[i].words)):
            if is_filled:
                block = list(group)
                items = Counter(lines[index].item for index in block)
                found.append(lines[block[0]].start)
                # Backwards, since only a line that leads to a sentence's end can continue one.
                is_wrap = False
                for index in reversed(block[:-1]):
                    below = lines[index + 1]
                    leads_to_a_stop = is_wrap or _has_a_stop(below)
                    in_a_list = below.item is not None and items[below.item] > 1
                    is_wrap = self._is_wrap(index, leads_to_a_stop, in_a_list)
                    found += [] if is_wrap else [below.start]
        return sorted(found)

    def _is_wrap(self, index: int, leads_to_a_stop: bool, in_a_list: bool) -> bool:
        line, below = self._lines[index : index + 2]
        if _STANDS_ALONE.match(line.content) or _STANDS_ALONE.match(below.content):
            return False
        last, has_ended = line.words[-1], _has_ended(line)
        near = self._wrapped_widths[max(0, index - _NEAR) : index + _NEAR]
        wrapped_at = max((width for width in near if width <= _WIDEST), default=0)
        # How much of the width the line would take with the next word on it.
        needed = line.width + 1 + len(below.words[0])
        fullness = needed / max(wrapped_at, line.width, below.width, _NARROWEST)
        is_full = bool(wrapped_at) and fullness > 0.85 and line.width <= _WIDEST
        if below.item:
            is_inside_a_sentence = not has_ended and last[-1] != ":" and is_full
            return not in_a_list and (is_inside_a_sentence or last in NEEDS_A_NEXT_WORD)
        if _runs_on(line, below):
            return True
        if line.quoting != below.quoting or line.width > _WIDEST:
            return False
        if has_ended:
            return is_full and fullness > 0.95 and below.indent <= line.indent
        if last in NEEDS_A_NEXT_WORD and leads_to_a_stop:
            return True
        if _opens_a_sentence(below.words):
            is_in_prose = index > 0 and self._wrapped_widths[index - 1] > 0
            return is_full and (last[-1] in ",;:" or (is_in_prose and last[-1].isalpha()))
        if is_full and _is_title(line) and not (index and self._lines[index - 1].words):
            return fullness > 1
        if is_full or (line.item and below.indent > line.indent and fullness > 0.85):
            return True
        return leads_to_a_stop and self._reads_as_unfinished(line, below, fullness)

    def _reads_as_unfinished(self, line: _Line, below: _Line, fullness: float) -> bool:
        """Where the width does not tell, the words must: a heading seldom has a past tense."""
        if _HOLDS_A_STOP.search(line.content):
            return True
        if (line.words[-1], below.words[0].rstrip(_AROUND_A_WORD)) in self._name_pairs:
            return True
        if len(line.words[-1]) == 2 and line.words[-1].istitle() and line.words[-1][1] == ".":
            return True
        if not any(map(is_verb, line.words)):
            return fullness > 1 and not _is_title(line)
        # Two main verbs with nothing to join them are a headline's and a sentence's.
        if _CLAUSE.match(below.content) and _JOINS_CLAUSES.isdisjoint(line.words):
            return "," in line.content and fullness > 0.6
        return fullness > 0.6 or not AUXILIARIES.isdisjoint(line.words)

    @cached_property
    def _name_pairs(self) -> set[tuple[str, str]]:
        """Capitalised words that stand side by side on one line."""
        return {
            (first, second.rstrip(_AROUND_A_WORD))
            for line in self._lines
            for first, second in pairwise(line.words)
            if first[0].isupper() and second[0].isupper()
        }


def _runs_on(line: _Line, below: _Line) -> bool:
    """Whether the words at the break leave no doubt that the sentence goes on."""
    last, first = line.words[-1], below.words[0].strip(_AROUND_A_WORD)
    starts_low = first.islower() and first.replace("-", "").replace("'", "").isalpha()
    return not below.item and (
        (starts_low and not _has_ended(line))
        or last in ("the", "a", "an", "of", "and")
        or (last[-1] in "-\u2010\xad–" and last[-2:-1].isalnum())
        or (last[-1] == "." and last[:-1].lstrip(_AROUND_A_WORD) in _LEADING)
    )


def _has_ended(line: _Line) -> bool:
    """A full stop that may be an abbreviation's does not count."""
    last = line.words[-1]
    stem = last[:-1].lstrip(_AROUND_A_WORD)
    is_initial = stem[-1:].isalpha() and stem[-2:-1] in ("", ".")
    may_go_on = last[-1] == "." and (is_initial or stem in _ABBREVIATIONS)
    return bool(_ENDS_WITH_A_STOP.search(last[-4:])) and not may_go_on


def _is_title(line: _Line) -> bool:
    return all(not word.islower() or word in NEEDS_A_NEXT_WORD for word in line.words)


def _has_a_stop(line: _Line) -> bool:
    return bool(_ENDS_WITH_A_STOP.search(line.content[-4:]) or _HOLDS_A_STOP.search(line.content))


def _opens_a_sentence(words: list[str]) -> bool:
    """A name such as "The Hague" may stand anywhere, and "The plant" only at a start."""
    is_name = words[0] in ("The", "A") and not "".join(words[1:2]).islower()
    return words[0].istitle() and words[0].rstrip(",").lower() in SENTENCE_OPENERS and not is_name
