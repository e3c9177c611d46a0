"""The article of a web page, without its menus, banners and comments."""

import re
from collections.abc import Sequence
from copy import copy
from itertools import chain, takewhile
from typing import Any

from lxml import etree
from trafilatura import bare_extraction
from trafilatura.settings import Extractor
from w3lib.encoding import html_to_unicode

from erica_plugins.errors import InputError
from erica_plugins.formats.prose.html_blocks import (
    HEADINGS,
    Block,
    blocks_of,
    count_letters,
    drop,
    parse_html,
    text_of,
)
from erica_plugins.text.segmentation import MAX_CHARACTERS

_ROLES = ("navigation", "banner", "contentinfo", "complementary", "search", "menu", "menubar")
# LibreOffice marks a page's header and footer by `title`.
_AROUND = etree.XPath(
    "//*[self::nav or self::aside or self::footer or self::menu"
    " or self::div[@title = 'header' or @title = 'footer'] or @role and ("
    + " or ".join(f"@role = '{role}'" for role in _ROLES)
    + ")][not(.//main)]"
)
_NUMBER = re.compile("\ue000(\\d+)\ue001")
_SHORT_PAGE = 1000
_MANY_BLOCKS = 3000
_REPLACEMENT = "\ufffd"


def read_html(path: str, content: bytes) -> dict[str, Any]:
    encoding, source = html_to_unicode(None, content)
    if "\0" in source[:1000]:
        raise InputError("is not HTML, or is UTF-16 with no byte-order mark; save it as UTF-8")
    text = article_text(source)
    if _REPLACEMENT in text and _REPLACEMENT.encode() not in content:
        raise InputError(f"not {encoding.upper()} text; save it as UTF-8, or declare its charset")
    return {"text": text}


def article_text(source: str) -> str:
    tree = parse_html(source)
    drop(_AROUND(tree) + _site_headers(tree))
    blocks = blocks_of(tree)
    if (length := sum(len(block.text) for block in blocks)) > MAX_CHARACTERS:
        raise InputError(f"has {length:,} characters, and the limit is {MAX_CHARACTERS:,}")
    chosen = _chosen(tree, blocks, is_short=length < _SHORT_PAGE)
    kept = _completed(blocks, chosen) if chosen else [b for b in blocks if not _is_links(b)]
    if not kept:
        raise InputError("has no text but menus; if scripts write it, save it from a browser")
    return text_of(kept)


def _site_headers(tree: Any) -> list[Any]:
    """In a plain document, the header holds the title."""
    has_article = next(tree.iter("article", "main"), None) is not None
    return [
        header
        for header in tree.iter("header")
        if not header.xpath("ancestor::article | ancestor::main | .//article | .//main")
        and (has_article or header.xpath(".//a | .//nav"))
    ]


def _chosen(tree: Any, blocks: Sequence[Block], is_short: bool) -> set[Block]:
    """Trafilatura picks the blocks, known by numbers written into them.

    Its own text will not do: it drops a `time` from its sentence, and repeated paragraphs.
    """
    for number, block in enumerate(blocks):
        _, element, side = block.longest
        text = _NUMBER.sub("", getattr(element, side))
        setattr(element, side, f"\ue000{number}\ue001{text}")
    # Its wider searches find only banners on a short page, and are quadratic on a long one.
    is_fast = is_short or len(blocks) > _MANY_BLOCKS
    options = Extractor(output_format="python", comments=False, precision=is_short, fast=is_fast)
    options.min_extracted_size = 1  # Below it, the whole page is taken for the article.
    options.min_output_size = options.min_output_comm_size = 0
    found: Any = bare_extraction(copy(tree), options=options)
    numbers = set(_NUMBER.findall("".join(found.body.itertext()))) if found else set()
    return {block for number, block in enumerate(blocks) if str(number) in numbers}


def _completed(blocks: Sequence[Block], chosen: set[Block]) -> list[Block]:
    """Adds the article's headings, and what stands in it with no markup to set it apart."""
    paths = [[*block.parent.iterancestors()][::-1] for block in chosen]
    levels = takewhile(lambda level: len(set(level)) == 1, zip(*paths, strict=False))
    shared = [level[0] for level in levels]
    holders = set(chain.from_iterable(paths))
    inside = holders - set(shared[:-1])
    is_marked = any(element.tag in ("article", "main") for element in shared)
    kept: list[Block] = []
    following = None
    for block in reversed(blocks):
        tag, holder = block.parent.tag, _plain_holder(block, holders)
        is_heading = tag in HEADINGS and following is not None and following.parent.tag != tag
        is_prose = tag == "p" and not is_marked and block.text.endswith((".", ":"))
        if _is_links(block) and tag != "h1":
            is_kept = block in chosen and block.text.endswith(".")
        else:
            is_near = holder is not None and (following is not None or holder.tag != "body")
            is_plain = holder in inside or (is_prose and is_near)
            is_kept = block in chosen or is_heading or is_plain
        following = block if is_kept else None
        kept += [block] * is_kept
    return kept[::-1]


def _is_links(block: Block) -> bool:
    return block.linked > 0.9 * count_letters(block.text)


def _plain_holder(block: Block, holders: set[Any]) -> Any:
    """The nearest of `holders` around the block, if nothing between them has a name or a role."""
    for element in chain([block.parent], block.parent.iterancestors()):
        if element in holders:
            return element
        if element.tag in ("form", "figure") or {"class", "id"} & set(element.attrib):
            break
    return None
