"""How a span of a text is written when it stands alone, as an entity's name does."""

import re

from erica_plugins.document import Document, Span
from erica_plugins.text.blanks import LINE_END_HYPHEN

_BREAK_IN_A_WORD = re.compile(rf"{LINE_END_HYPHEN}|[\xad\u2060]")


def spelling(document: Document, span: Span) -> str:
    """The words of `span`, with no line break, line-end hyphen, citation mark or `>`."""
    text, parts = document.text, []
    first, last = document.word_range(span)
    previous_end = None
    for start, end in document.words[first:last]:
        word = text[max(start, span.start) : min(end, span.end)]
        if previous_end is not None and _is_space(text, Span(previous_end, start)):
            parts.append(" ")
        parts.append(_BREAK_IN_A_WORD.sub("", word))
        previous_end = end
    return " ".join(("".join(parts) or document.text_of(span)).split())


def _is_space(text: str, gap: Span) -> bool:
    between = text[gap.start : gap.end]
    if "\n" in between or "\r" in between:
        before = text[max(0, gap.start - 2) : gap.start]
        return not (before[:1].isalnum() and before[1:] in ("-", "\u2010", "–"))
    return bool(between) and (between[-1].isspace() or text[gap.end : gap.end + 1].isalnum())
