"""Reads articles as unlabelled documents, from any input that `build-corpus` takes."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

from erica_plugins.document import Document
from erica_plugins.errors import located
from erica_plugins.files import StrPath
from erica_plugins.formats.documents import parse_document
from erica_plugins.knowledge.corpus.articles import Article
from erica_plugins.knowledge.corpus.inputs import input_files, read_input
from erica_plugins.knowledge.corpus.wikipedia.wikitext import is_broken, prose
from erica_plugins.text.segmentation import from_text

logger = logging.getLogger(__name__)

# Splitting into words is most of the cost of reading, so at first only this much is split.
_CHARACTERS_PER_WORD = 20


def read_articles(paths: Iterable[StrPath]) -> Iterator[Article]:
    found = (article for path in input_files(paths) for article in read_input(path))
    return (article for article in found if isinstance(article, Article))


def summaries(articles: Iterable[Article], words: int) -> Iterator[tuple[str, Document]]:
    """Each article's opening sentences, up to the one that reaches `words`, after its place."""
    for article in articles:
        if article.form == "wikitext" and is_broken(article.content):
            logger.warning("%s: left out, since its markup is broken", article.place)
            continue
        with located(article.place):
            document = _summary(article, words)
        if document.words:
            yield article.place, replace(document, id=article.id, title=article.title)


def read_summaries(paths: Iterable[StrPath], words: int) -> Iterator[tuple[str, Document]]:
    return summaries(read_articles(paths), words)


def _summary(article: Article, words: int) -> Document:
    if article.form == "record":
        document = replace(parse_document(article.content), entities=None, relations=None)
        return _opening(document, words)
    text = (prose(article.content)[0] if article.form == "wikitext" else article.content).lstrip()
    length = max(words, 1) * _CHARACTERS_PER_WORD
    while True:
        document = from_text(text[:length])
        opening = _opening(document, words)
        # The cut may have ended the last sentence early.
        if length >= len(text) or len(opening.sentences) < len(document.sentences):
            return opening
        length *= 4


def _opening(document: Document, words: int) -> Document:
    if len(document.words) <= words:
        return document
    sentences = document.sentences[: document.sentence_index(document.words[words - 1]) + 1]
    kept = document.words[: document.word_range(sentences[-1]).end]
    return Document(document.text[: sentences[-1].end], kept, sentences)
