"""Joins lines into paragraphs, also over the end of a column or a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from more_itertools import split_when

from erica_plugins.formats.prose.pdf.lines import Line
from erica_plugins.formats.prose.pdf.setting import Setting, ends_sentence, goes_on, is_below

# Word's and LibreOffice's bullets are private characters of a symbol font.
BULLET = re.compile(r"[•◦▪■●○‣\uf000-\uf8ff]\s*")
_ITEM_NUMBER = re.compile(r"(\(?(\d{1,2}|[a-z])[.)]|[-–*])\s")
_CONTENTS_ENTRY = re.compile(r"(\. ?){5}\s*\w+$")
_MOST_INTERRUPTIONS = 12


@dataclass(eq=False)
class _Block:
    """Lines of one paragraph, and the right edge of the column that holds the last."""

    lines: list[Line]
    right: float


def paragraphs(lines: Sequence[Line], setting: Setting) -> list[list[Line]]:
    """A footnote or caption that interrupts a paragraph is moved out of it."""
    runs = split_when(lines, lambda first, second: _are_apart(first, second, setting))
    waiting = [block for run in runs for block in _blocks(run, setting)][::-1]
    done: list[_Block] = []
    while waiting:
        block = waiting.pop()
        while count := _distance_to_rest(block, waiting[: -_MOST_INTERRUPTIONS - 1 : -1], setting):
            *between, rest = (waiting.pop() for _ in range(count))
            # Where it can, each stays on its own page.
            page = block.lines[0].page
            done += [other for other in between if other.lines[0].page == page]
            waiting += [other for other in reversed(between) if other.lines[0].page != page]
            block.lines += rest.lines
            block.right = rest.right
        done.append(block)
    return [block.lines for block in done]


def _are_apart(first: Line, second: Line, setting: Setting) -> bool:
    if not (is_below(first, second) and first.has_size(second.size)):
        return True
    return setting.has_gap(first, second)


def _blocks(run: list[Line], setting: Setting) -> Iterator[_Block]:
    """Cuts evenly spaced lines where the writer, and not the margin, ended one."""
    right = max(line.right for line in run)
    is_wrapped = any(goes_on(*pair) for pair in pairwise(run))
    if not is_wrapped and run[0].size < 1.06 * setting.size:
        right = max(right, min(line.left for line in run) + setting.width)

    def parts(first: Line, second: Line) -> bool:
        if _starts_item(first, second) or _CONTENTS_ENTRY.search(first.text):
            return True
        is_indented = second.left - first.left > 0.8 * second.size
        is_hanging = BULLET.match(first.text) or _ITEM_NUMBER.match(first.text)
        if is_indented and not is_hanging and _ends_clause(first) and second.text[0].isupper():
            return True
        return not goes_on(first, second) and _has_room(first, second, right)

    return (_Block(lines, right) for lines in split_when(run, parts))


def _starts_item(before: Line, line: Line) -> bool:
    return bool(BULLET.match(line.text) or (_ITEM_NUMBER.match(line.text) and _ends_clause(before)))


def _ends_clause(line: Line) -> bool:
    return ends_sentence(line) or line.text.endswith((":", ";"))


def _has_room(line: Line, following: Line, right: float) -> bool:
    """Whether the next word would easily have fitted. Some tools wrap by counting letters."""
    word = len(following.text.split()[0]) + 1
    slack = (0.12 if ends_sentence(line) else 0.25) * (right - line.left)
    return line.right + word * following.width / len(following.text) + slack < right


def _distance_to_rest(block: _Block, following: list[_Block], setting: Setting) -> int:
    """How many blocks on the paragraph continues, or 0."""
    last = block.lines[-1]
    is_after_heading = False
    for count, other in enumerate(following, 1):
        first = other.lines[0]
        if first.page > last.page + 1 or _starts_item(last, first):
            return 0
        if not first.has_size(last.size):
            is_after_heading |= first.size > last.size
            continue
        is_elsewhere = not is_below(last, first)
        is_full = not _has_room(last, first, block.right)
        if goes_on(last, first):
            is_wrapped = is_full and not setting.is_short(last)
            is_body = last.has_size(setting.size)
            return count * ((is_elsewhere or is_wrapped) and (is_body or count == 1))
        if len(other.lines) == 1 and setting.is_short(first) and not ends_sentence(first):
            if ends_sentence(last):
                return 0
            continue  # A page number or a head that was not known as one.
        is_body = last.has_size(setting.size) and not is_after_heading
        return count * (
            is_body and is_elsewhere and is_full and (count == 1 or not ends_sentence(last))
        )
    return 0
