"""Characters that show nothing: white space, controls, zero-width marks and U+FFFD."""

import re

from erica_plugins.document import Span

INVISIBLE = (
    r"\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u180e\u200b-\u200f\u202a-\u202e"
    r"\u2060-\u206f\ufeff\ufffd"
)
_BLANK = re.compile(rf"[\s{INVISIBLE}]")
_CONTENT = re.compile(rf"[^\s{INVISIBLE}](.*[^\s{INVISIBLE}])?", re.DOTALL)


def without_blanks(text: str) -> str:
    return _BLANK.sub("", text)


def trimmed(text: str, span: Span) -> Span | None:
    """`span` without blanks at its edges, or `None` if nothing else is in it."""
    content = _CONTENT.search(text, span.start, span.end)
    return Span(*content.span()) if content else None
