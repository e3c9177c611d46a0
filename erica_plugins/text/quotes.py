"""Finds quoted speech."""

import re
from bisect import bisect_right

from erica_plugins.document import Span

_MARK = re.compile(
    r"""(?P<paragraph>\n[^\S\n]*\n)
    | (?P<open>[“«]|``|(?<![^\s(\[])"(?=\S))
    | (?P<close>[”»]|''|(?<=\S)")
    | (?P<either>")
    | (?P<open_single>‘|(?<!\S)'(?=[A-Z]))
    | (?P<close_single>(?:(?<=[^\w\s])|(?<=[^\w\s]\ ))[’'](?!\w))""",
    re.VERBOSE,
)


class Quotes:
    """The outermost quotations of a text. One that is not closed ends with its paragraph."""

    def __init__(self, text: str) -> None:
        self._spans: list[Span] = []
        start, single = None, False
        for mark in _MARK.finditer(text):
            kind = mark.lastgroup
            closers = ("close_single", "open_single") if single else ("close", "either", "open")
            was_open = start is not None
            if start is not None and kind in ("paragraph", *closers):
                self._spans.append(Span(start, mark.start()))
                start = None
            if start is None and (
                kind in ("open", "open_single") or (kind == "either" and not was_open)
            ):
                start, single = mark.end(), kind == "open_single"
        if start is not None:
            self._spans.append(Span(start, len(text)))

    def number_at(self, offset: int) -> int:
        """Quotations count from 1. Outside them all, this is 0."""
        number = bisect_right(self._spans, offset, key=lambda span: span.start)
        return number if number and offset < self._spans[number - 1].end else 0
