"""Finds the headers, footers and page numbers, which are no part of the text."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, zip_longest
from operator import attrgetter

from erica_plugins.formats.prose.pdf.lines import Line
from erica_plugins.formats.prose.pdf.setting import Setting, ends_sentence

_MOST_LINES = 4
_MARGIN_POINTS = 43  # 1.5 cm. Text is set further in; a browser prints the date and address here.
_INCH = 72
_OUTER_SHARE = 0.25
_NEAR_PAGES = (-2, -1, 1, 2)  # Left and right pages may differ, and so may chapters.
_NUMBER = re.compile(r"\d{1,6}")
_PAGE_NUMBER = re.compile(
    r"[-–—\[(| ]*((page|p\.) ?)?(\d{1,3}|(?-i:[ivx]{1,6}))( ?(of|/) ?\d+)?[-–—\])| ]*",
    re.IGNORECASE,
)


def running_heads(pages: Sequence[Sequence[Line]], setting: Setting) -> set[Line]:
    heads: set[Line] = set()
    for edge in map(attrgetter, ("top", "bottom")):
        inwards = [sorted(lines, key=edge)[: _MOST_LINES + 1] for lines in pages]
        for number, lines in enumerate(inwards):
            near = [n for n in (number + step for step in _NEAR_PAGES) if 0 <= n < len(pages)]
            others = [line for n in near for line in inwards[n]]
            heads.update(_heads_at(edge, lines, others, setting))
    return heads


def _heads_at(
    edge: Callable[[Line], float], lines: list[Line], others: list[Line], setting: Setting
) -> list[Line]:
    """`lines` are a page's, from the edge inwards, and `others` those of the pages around it."""
    heads = []
    for count, (line, inner) in enumerate(islice(zip_longest(lines, lines[1:]), _MOST_LINES), 1):
        is_number = bool(_PAGE_NUMBER.fullmatch(line.text))
        twins = (
            other for other in others if is_number or abs(edge(other) - edge(line)) < line.size
        )
        is_repeated = any(_repeats(line, twin, setting) for twin in twins)
        is_small = edge(line) < _MARGIN_POINTS and line.size < 0.94 * setting.size
        is_lone = not others and _is_above_title(line, inner, setting)
        is_outer = edge(line) < _OUTER_SHARE * (line.top + line.bottom)
        is_suspect = is_outer and (is_number or is_repeated or is_small or is_lone)
        if not (is_suspect or (is_number and is_repeated)):
            break
        if _stands_apart(line, inner, is_repeated, setting):
            heads = lines[:count]
    return heads


def _is_above_title(line: Line, inner: Line | None, setting: Setting) -> bool:
    """A single page has no other to compare with."""
    is_plain = line.size < 1.06 * setting.size and not ends_sentence(line)
    return line.top < _INCH and is_plain and inner is not None and inner.size > 1.15 * setting.size


def _repeats(line: Line, other: Line, setting: Setting) -> bool:
    """The same words, and numbers that are the same or that count the pages."""
    if _NUMBER.sub("0", line.text) != _NUMBER.sub("0", other.text):
        return False
    steps = {b - a for a, b in zip(_numbers(line), _numbers(other), strict=True)}
    # "Chapter 2" may be on the page after "Chapter 1".
    is_text = line.size > 1.06 * setting.size or (
        ends_sentence(line) and line.has_size(setting.size)
    )
    return steps <= ({0} if is_text else {0, other.page - line.page})


def _numbers(line: Line) -> Iterator[int]:
    return map(int, _NUMBER.findall(line.text))


def _stands_apart(line: Line, inner: Line | None, is_repeated: bool, setting: Setting) -> bool:
    """A line of a paragraph may by chance recur, or be a number."""
    is_label = not ends_sentence(line) and (
        setting.is_short(line) or bool(_PAGE_NUMBER.fullmatch(line.text))
    )
    if inner is None:
        return is_label or not line.has_size(setting.size)
    if setting.has_gap(line, inner):
        return True
    return is_repeated and (is_label or not line.has_size(inner.size))
