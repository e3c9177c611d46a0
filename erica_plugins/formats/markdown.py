"""The prose of a Markdown file."""

import html
import re
from collections.abc import Iterator
from typing import Any

from erica_plugins.errors import InputError

MAX_NESTING = 100
"""Lists or quotes inside one another."""

_FRONT_MATTER = re.compile(
    r"""\A\s*(---[ \t]*\n(?=(?:\s*\#.*\n)*+\s*["']?[\w -]+["']?:)(?s:.*?)\n(---|\.\.\.)  # YAML
    |\+\+\+[ \t]*(?=\n)(?s:.*?)\n\+\+\+)  # TOML
    [ \t]*(\n|\Z)""",
    re.VERBOSE,
)
_UNSEEN = re.compile(
    r"<(script|style)\b(?:(?!<\1\b).)*?</\1\s*>|<!--(?:(?!<!--).)*?-->", re.DOTALL | re.IGNORECASE
)
_TAG = re.compile(r"<[^<>]*>")
_LINE_BREAK = re.compile(r"<(br|/?(p|div|li|t[dhr]|h[1-6]))\b[^<>]*>", re.IGNORECASE)
_LIST_ITEM = re.compile(r"\s*([-*+]|\d+[.)]) ")
_BLOCK_END = "\0"  # The parser replaces any that the source has.


def markdown_text(source: str) -> str:
    """Blocks become paragraphs. Code, scripts, front matter and links' addresses are left out."""
    # A script may open in one block and close in another.
    markup = _UNSEEN.sub("", _BLOCK_END.join(_blocks(_FRONT_MATTER.sub("", source))))
    blocks = (_TAG.sub("", _LINE_BREAK.sub(" ", block)) for block in markup.split(_BLOCK_END))
    return "\n\n".join(filter(None, (html.unescape(block).strip() for block in blocks)))


def _parsed(source: str) -> list[Any]:
    from markdown_it import MarkdownIt

    # The parser drops what lies deeper than its limit. A list and its item are two levels.
    parser = MarkdownIt("js-default", {"html": True, "maxNesting": 2 * MAX_NESTING + 2})
    tokens = parser.parse(source)
    if any(token.level > 2 * MAX_NESTING and token.type.endswith("_open") for token in tokens):
        raise InputError(f"nests its lists or quotes over {MAX_NESTING} deep, the limit")
    return tokens


def _blocks(source: str) -> Iterator[str]:
    """Each block as HTML, with only the tags that the source has."""
    cells: list[str] | None = None
    for token in _parsed(source):
        if token.type == "tr_open":
            cells = []
        elif token.type == "tr_close":
            yield ", ".join(filter(None, cells or ()))
            cells = None
        elif token.type == "inline" and cells is not None:
            cells.append(_inline(token))
        elif token.type == "inline":
            yield _inline(token)
        elif token.type == "html_block":
            yield token.content
        elif token.type == "code_block" and _LIST_ITEM.match(token.content):
            # A list that is indented too far counts as code.
            yield from _blocks("\n".join(line.strip() for line in token.content.splitlines()))


def _inline(token: Any) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type in ("text", "text_special", "code_inline"):
        return html.escape(token.content)
    if token.type == "html_inline":
        return token.content
    return "".join(map(_inline, token.children or ()))
