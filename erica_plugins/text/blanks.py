"""Characters that show nothing: white space, controls, zero-width marks and U+FFFD."""

import re

from erica_plugins.document import Span

INVISIBLE = (
    r"\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u180e\u200b-\u200f\u202a-\u202e"
    r"\u2060-\u206f\ufeff\ufffd"
)
LINE_END_HYPHEN = r"[-\u2010\xad][ \t]*[\r\n][\s>]*"
"""With the line break after it, and the marks of a quoted e-mail."""
_BLANK = re.compile(rf"(?<=\w\w){LINE_END_HYPHEN}(?=\w\w)|[\s{INVISIBLE}]")
_CONTENT = re.compile(rf"[^\s{INVISIBLE}](.*[^\s{INVISIBLE}])?", re.DOTALL)


def without_blanks(text: str) -> str:
    """Also joins a word that is hyphenated at a line's end."""
    return text if text.isalnum() else _BLANK.sub("", text)


def trimmed(text: str, span: Span) -> Span | None:
    """`span` without blanks at its edges, or `None` if nothing else is in it."""
    content = _CONTENT.search(text, span.start, span.end)
    return Span(*content.span()) if content else None
