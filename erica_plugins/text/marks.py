"""What stands in a text and is no part of its prose: citation marks, and e-mail's `>`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from erica_plugins.text.blanks import INVISIBLE

_SUPERSCRIPT = "[⁰¹²³⁴-⁹]"
# Inside a word, a soft hyphen or a joiner is part of it. Anywhere else it acts as a space.
_INVISIBLE = re.compile(
    rf"[{INVISIBLE}](?:(?<=\w[\xad\u200c\u200d\u2060])(?=\w)|(?<=\w\xad)(?=[\r\n])|(?P<space>))"
)
_QUOTING = re.compile(r"(?<![^\r\n])[ \t]*>(?:[ \t]?>)*")
_CITATION = re.compile(
    rf"""\[(?:
        \^?\d{{1,3}}(?:[,;–-]\s?\d{{1,3}}){{0,20}}
        | (?i:note|nb|n|fn|ref\.?)\s{{1,9}}\d{{1,3}}
        | (?<=\S\[)[a-z](?=\](?!\w))
        | (?:[a-z-]{{1,20}}\s{{1,9}}){{1,3}}(?:needed|verification)
        | [a-z][a-z\s]{{1,30}}\? | edit | update | dead\slink
    )\](?::\d{{1,4}}(?:[–-]\d{{1,4}})?\b)?
    # A power follows a number or a short unit, as in "km²".
    | {_SUPERSCRIPT}(?:(?<=[^\W\d]{{3}}.)|(?<=\d{{4}}.)|(?<=[.,;:!?"”'’)].))
        (?:[,˒⁻–]?{_SUPERSCRIPT})*""",
    re.VERBOSE,
)
_IN_A_LINE = re.compile(r"[^\r\n]")


def without_marks(text: str, kept: Sequence[int] = ()) -> str:
    """`text` with spaces for its marks and invisible characters, so that offsets stay.

    A mark stays if the sorted offsets in `kept` cut it or enclose it, as a given mention would.
    """

    def blank(mark: re.Match[str]) -> str:
        start, end = mark.span()
        is_cut = bisect_right(kept, start) < bisect_left(kept, end)
        is_enclosed = bisect_right(kept, end) - bisect_left(kept, start) > 1
        return mark[0] if is_cut or is_enclosed else _IN_A_LINE.sub(" ", mark[0])

    text = _INVISIBLE.sub(lambda match: match[0] if match["space"] is None else " ", text)
    return _CITATION.sub(blank, _QUOTING.sub(blank, text) if ">" in text else text)
