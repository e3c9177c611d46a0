"""Cuts an article into documents of about a paragraph, which an encoder reads at once."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from erica_plugins.document import Document, Span
from erica_plugins.formats.documents import parse_document
from erica_plugins.knowledge.corpus.articles import Article
from erica_plugins.knowledge.corpus.wikipedia.wikitext import Link, prose
from erica_plugins.text.segmentation import from_text

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


@dataclass(frozen=True, slots=True)
class Passage:
    document: Document
    links: tuple[Link, ...] = ()


def passages_of(article: Article, short_words: int, max_words: int) -> list[Passage]:
    """A document that came with its own words or entities stays whole."""
    if article.form == "record":
        return [Passage(replace(parse_document(article.content), relations=None))]
    text, links = prose(article.content) if article.form == "wikitext" else (article.content, [])
    whole = from_text(text, [edge for link in links for edge in link.span])
    whole = replace(whole, title=article.title, id=article.id)
    starts = list(_first_sentences(whole, short_words, max_words))
    return [_cut(whole, links, *edges) for edges in pairwise([*starts, len(whole.sentences)])]


def _first_sentences(whole: Document, short_words: int, max_words: int) -> Iterator[int]:
    """A passage ends with a paragraph, unless that leaves it or the rest of the text short."""
    first_word = 0
    for index, sentence in enumerate(whole.sentences):
        start, end = whole.word_range(sentence)
        gap = whole.text[whole.sentences[index - 1].end : sentence.start]
        may_end = min(start - first_word, len(whole.words) - start) > short_words
        if not index or end - first_word > max_words or (may_end and _PARAGRAPH_BREAK.search(gap)):
            first_word = start
            yield index


def _cut(whole: Document, links: Sequence[Link], first: int, last: int) -> Passage:
    span = Span(whole.sentences[first].start, whole.sentences[last - 1].end)

    def moved(inner: Span) -> Span:
        return Span(inner.start - span.start, inner.end - span.start)

    document = replace(
        whole,
        text=whole.text_of(span),
        words=tuple(map(moved, whole.words[slice(*whole.word_range(span))])),
        sentences=tuple(map(moved, whole.sentences[first:last])),
    )
    low, high = (bisect_left(links, edge, key=lambda link: link.span.start) for edge in span)
    inside = (link for link in links[low:high] if link.span.end <= span.end)
    return Passage(document, tuple(Link(moved(link.span), link.title) for link in inside))
