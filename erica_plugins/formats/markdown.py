"""The prose of a Markdown file."""

import html
import re
from collections.abc import Iterator
from typing import Any

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:).*?\n(---|\.\.\.)[ \t]*(\n|\Z)", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")


def markdown_text(source: str) -> str:
    """Blocks become paragraphs. Code blocks, front matter and links' addresses are left out."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"html": True})
    blocks = (block.strip() for block in _blocks(parser.parse(_FRONT_MATTER.sub("", source))))
    return "\n\n".join(filter(None, blocks))


def _blocks(tokens: list[Any]) -> Iterator[str]:
    cells: list[str] | None = None
    for token in tokens:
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
            yield html.unescape(_TAG.sub(" ", token.content))


def _inline(token: Any) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type in ("text", "text_special", "code_inline"):
        return token.content
    if token.type == "html_inline":
        return " " if token.content.lower().startswith("<br") else ""
    return "".join(map(_inline, token.children or ()))
