"""The paragraphs that a browser shows for some HTML."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from lxml import etree, html

from erica_plugins.errors import InputError

MAX_DEPTH = 250
MAX_ELEMENTS = 200_000

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = HEADINGS | {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("html", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th"),
    *("tr", "ul"),
}
_UNSEEN = {
    *("audio", "button", "canvas", "del", "dialog", "iframe", "noscript", "object", "rp", "rt"),
    *("script", "select", "style", "svg", "template", "textarea", "title", "video"),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")
_LINE_BREAK = re.compile(r" *\n *")
_EMPTY_LINES = re.compile(r"\n\s*\n")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(eq=False)
class Block:
    """A stretch of text with no block element in it."""

    parent: Any
    pieces: list[str] = field(default_factory=list)
    linked: int = 0
    """How many of its letters and digits are in links."""
    longest: tuple[int, Any, str] = (0, None, "")
    """The length of its longest piece, the element that has it, and `text` or `tail`."""

    @cached_property
    def text(self) -> str:
        text = _LINE_BREAK.sub("\n", re.sub(" +", " ", "".join(self.pieces)))
        return _EMPTY_LINES.sub("\n\n", text).strip()


def parse_html(source: str) -> Any:
    """The tree, without what is not shown as text."""
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    tree = etree.fromstring(_NOT_IN_XML.sub(" ", source).encode(errors="replace") or b" ", parser)
    if tree is None:
        return html.Element("html")
    if (count := int(tree.xpath("count(//*)"))) > MAX_ELEMENTS:
        raise InputError(f"has {count:,} elements, and the limit is {MAX_ELEMENTS:,}")
    depth = 0
    for event, _ in etree.iterwalk(tree, ("start", "end")):
        if (depth := depth + (1 if event == "start" else -1)) > MAX_DEPTH:
            raise InputError(f"nests its elements over {MAX_DEPTH} deep, the limit")
    drop([element for element in tree.iterdescendants() if _is_unseen(element)])
    return tree


def drop(elements: Sequence[Any]) -> None:
    for element in elements:
        element.clear(keep_tail=True)


def _is_unseen(element: Any) -> bool:
    if element.tag == "sup":  # The mark of a footnote.
        return element.find("a") is not None or element.getparent().tag == "a"
    # A page may hide its body until its scripts have run.
    is_hidden = "hidden" in element.attrib or _HIDING_STYLE.search(element.get("style", ""))
    return element.tag in _UNSEEN or bool(is_hidden and element.tag != "body")


def blocks_of(tree: Any) -> list[Block]:
    parents, inside = [tree], Counter[str]()
    blocks = [Block(tree)]
    for event, element in etree.iterwalk(tree, ("start", "end")):
        starts = event == "start"
        inside["link" if "href" in element.attrib else element.tag] += 1 if starts else -1
        if element.tag in _BLOCKS:
            parents.append(element) if starts else parents.pop()
            blocks.append(Block(parents[-1]))
        elif element.tag == "br" and starts:
            blocks[-1].pieces.append("\n")
        side = "text" if starts else "tail"
        if piece := getattr(element, side):
            block, length = blocks[-1], len(piece.strip())
            block.pieces.append(piece if inside["pre"] else _SPACES.sub(" ", piece))
            block.linked += count_letters(piece) if inside["link"] else 0
            if length > block.longest[0]:
                block.longest = length, element, side
    return [block for block in blocks if block.longest[0]]


def count_letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def text_of(blocks: Sequence[Block]) -> str:
    return "\n\n".join(_paragraphs(blocks))


def _paragraphs(blocks: Sequence[Block]) -> Iterator[str]:
    """A table's row is one paragraph, unless its cells hold several."""
    cells = {block: _cell(block.parent) for block in blocks}
    for row, group in groupby(blocks, lambda b: None if cells[b] is None else cells[b].getparent()):
        own = list(group)
        if row is not None and len({cells[block] for block in own}) == len(own):
            yield ", ".join(block.text for block in own)
        else:
            yield from (block.text for block in own)


def _cell(element: Any) -> Any:
    return element if element.tag in ("td", "th") else next(element.iterancestors("td", "th"), None)
