"""MediaWiki's XML export, and the `<doc>` blocks that WikiExtractor makes of it."""

import html
import re
from collections.abc import Iterator
from typing import IO, Any
from xml.etree.ElementTree import ParseError

from erica_plugins.errors import InputError
from erica_plugins.files import StrPath, open_text
from erica_plugins.knowledge.corpus.articles import Article, Redirect
from erica_plugins.knowledge.kb.names import page_title

_ARTICLE_NAMESPACE = 0
_DOC_START = re.compile(r'<doc\s.*?\btitle="(.*?)"(?:\s+\w+="[^"]*")*>')
_STRAY_TAG = re.compile(r"</?[a-z][^<>]{0,500}>")
_MAX_HEADING_WORDS = 6


def read_xml(path: StrPath) -> Iterator[Article | Redirect]:
    """The last revision of each article, and the redirects. Other namespaces hold no prose."""
    from mwxml.errors import MalformedXML

    place = f"{path}: before the first page"
    with open_text(path) as file:
        try:
            for page, text in _pages(file):
                place = f"{path}: after the page {page.title!r}"
                if page.namespace != _ARTICLE_NAMESPACE:
                    continue
                if page.redirect:
                    yield Redirect(page_title(page.title), page_title(page.redirect))
                else:
                    yield Article(f"{path}: page {page.title!r}", "wikitext", text, page.title)
        except ParseError as error:
            cause = str(error).splitlines()[0][:80]
            raise InputError(f"{place}: the XML is cut off or damaged ({cause})") from None
        except UnicodeDecodeError:
            raise
        # mwxml converts fields without checking them.
        except (MalformedXML, ValueError, TypeError, AttributeError) as error:
            raise InputError(f"{place}: not a MediaWiki export ({error})") from None


def _pages(file: IO[str]) -> Iterator[tuple[Any, str]]:
    # mwxml.Dump refuses an export with no <siteinfo>, and keeps an element for every page.
    from mwxml import Page
    from mwxml.element_iterator import ElementIterator

    root = ElementIterator.from_file(file)
    if root.tag != "mediawiki":
        raise ValueError(f"the root element is <{root.tag}>")
    for element in root:
        if element.tag == "page":
            page, text = Page.from_element(element), ""
            for revision in page:
                text = revision.text or ""
            yield page, text
            root.element.clear()


def read_extractor_blocks(path: StrPath) -> Iterator[Article]:
    """The blocks are not XML: they have no root, and keep stray tags. A line is a paragraph."""
    start = None
    paragraphs: list[str] = []
    with open_text(path) as file:
        for number, line in enumerate(map(str.strip, file), 1):
            if opening := _DOC_START.fullmatch(line):
                if start:
                    break
                start, paragraphs = (f"{path}: line {number}", html.unescape(opening[1])), []
            elif not start:
                if line:
                    raise InputError(f'{path}: line {number}: expected <doc ... title="...">')
            elif line == "</doc>":
                yield Article(start[0], "text", "\n\n".join(paragraphs), start[1])
                start = None
            elif line != start[1] and len(line.split()) > _MAX_HEADING_WORDS:
                paragraphs.append(_STRAY_TAG.sub("", html.unescape(line)))
    if start:
        raise InputError(f"{start[0]}: the block {start[1]!r} is cut off: it has no </doc>")
