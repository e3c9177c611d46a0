"""From a page's markup to its prose and the links in it."""

import html
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from erica_plugins.document import Span
from erica_plugins.knowledge.kb.names import page_title
from erica_plugins.text.blanks import trimmed


class Link(NamedTuple):
    span: Span
    title: str


# Control characters carry links and list items through the clean-up of lines.
_OPEN, _SEPARATOR, _CLOSE, _ITEM = "\x01", "\x02", "\x03", "\x04"
_CONTROL = re.compile("[\x01-\x04]")
# Letters after the brackets belong to the link, as in [[bus]]es.
_LINK = re.compile("\x01([^\x01-\x03]*)\x02([^\x01-\x03]*)\x03([a-z]*)")

_LIST_TAGS = {"li", "dt", "dd"}
_HIDDEN_TAGS = {
    *("ref", "references", "table", "gallery", "imagemap", "timeline", "graph", "score"),
    *("math", "chem", "ce", "hiero", "source", "syntaxhighlight", "pre", "includeonly"),
}
_NOT_IN_THE_TEXT = re.compile(r"(?i:file|image|category)\s*:")
_OTHER_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*:")
_OTHER_NAMESPACE = re.compile(r":?\w+:\S")
_STYLE_OR_SWITCH = re.compile(r"'{2,}|__[A-Z]+__")
_EMPTIED_BRACKETS = re.compile(r" ?\([ ,;]*\)|(?<=\()[ ,;]+")
_NOT_PROSE = (_ITEM, "|", "!", "{|", "{{", "}}")

MAX_UNCLOSED = 1000
_OPENING = re.compile(r"\{\{|\{\||\[|<(?!br\b)[a-zA-Z][^<>]*(?<!/)>")
_CLOSING = re.compile(r"\}\}|\|\}(?!\})|\]|</")


def is_broken(markup: str) -> bool:
    """The parser reads to the end of the page again for each bracket or tag that stays open."""
    return len(_OPENING.findall(markup)) - len(_CLOSING.findall(markup)) > MAX_UNCLOSED


def prose(markup: str) -> tuple[str, list[Link]]:
    """Paragraphs with an empty line between them. No templates, tables, lists or references."""
    import mwparserfromhell

    # An unclosed '' would make the parser give up on the markup around it.
    code = mwparserfromhell.parse(_CONTROL.sub("", markup), skip_style_tags=True)
    lines = (_clean(line) for line in "".join(_visible(code)).split("\n"))
    blocks = "\n".join("" if line.startswith(_NOT_PROSE) else line for line in lines).split("\n\n")
    return _take_links("\n\n".join(" ".join(block.split()) for block in blocks if block.strip()))


def _visible(code: Any) -> Iterator[str]:
    from mwparserfromhell import nodes

    for node in code.nodes:
        if isinstance(node, nodes.Text):
            yield node.value
        elif isinstance(node, nodes.HTMLEntity):
            yield html.unescape(str(node))
        elif isinstance(node, nodes.Wikilink):
            yield _wikilink(node)
        elif isinstance(node, nodes.ExternalLink) and node.title:
            yield from _visible(node.title)
        elif isinstance(node, nodes.Heading):
            yield "\n\n"
        elif isinstance(node, nodes.Tag):
            tag = str(node.tag).strip().lower()
            if tag in _LIST_TAGS:
                yield _ITEM
            elif tag == "br":
                yield " "
            elif tag not in _HIDDEN_TAGS and node.contents:
                yield from _visible(node.contents)


def _wikilink(node: Any) -> str:
    target = _CONTROL.sub("", "".join(_visible(node.title))).strip()
    if _NOT_IN_THE_TEXT.match(target) or (_OTHER_LANGUAGE.match(target) and not node.text):
        return ""
    shown = "".join(_visible(node.text)) if node.text else target.lstrip(":")
    title = page_title(target.lstrip(":"))
    if not title or _OTHER_NAMESPACE.match(target) or _CONTROL.search(shown):
        return shown
    return f"{_OPEN}{title}{_SEPARATOR}{' '.join(shown.split())}{_CLOSE}"


def _clean(line: str) -> str:
    return _EMPTIED_BRACKETS.sub("", " ".join(_STYLE_OR_SWITCH.sub("", line).split()))


def _take_links(marked: str) -> tuple[str, list[Link]]:
    before, *rest = _LINK.split(marked)
    pieces = [_CONTROL.sub("", before)]
    offset = len(pieces[0])
    links = []
    for title, shown, trail, after in zip(*[iter(rest)] * 4, strict=True):
        anchor, after = shown + trail, _CONTROL.sub("", after)
        if span := trimmed(anchor, Span(0, len(anchor))):
            links.append(Link(Span(offset + span.start, offset + span.end), title))
        pieces += [anchor, after]
        offset += len(anchor) + len(after)
    return "".join(pieces), links
