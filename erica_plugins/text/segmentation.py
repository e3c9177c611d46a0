"""Finds the words and sentences of a text, with exact offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from erica_plugins.document import Document, Span
from erica_plugins.errors import InputError
from erica_plugins.text.blanks import trimmed
from erica_plugins.text.hyphenation import with_words_joined
from erica_plugins.text.layout import hard_breaks
from erica_plugins.text.marks import without_marks
from erica_plugins.text.sentences import in_sentences
from erica_plugins.text.words import find_words

MAX_CHARACTERS = 2_000_000

_SENTENCE_END = re.compile(r"[.!?]|[!?]+")
_AFTER_THE_END = re.compile(r"""[.!?"'”’)\]]+|-R[RS]B-""")


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"character {error.start} is half of a surrogate pair") from None


def from_text(text: str, boundaries: Iterable[int] = ()) -> Document:
    """Splits `text` into words and sentences. No word crosses an offset in `boundaries`.

    Citation marks and the `>` of quoted e-mail are no words, unless `boundaries` point at them.
    """
    check_text(text)
    cuts = sorted(set(boundaries))
    prose = without_marks(text, cuts)
    words: list[Span] = []
    sentences: list[Span] = []
    for sentence in in_sentences(
        prose, find_words(with_words_joined(prose)), hard_breaks(text, prose)
    ):
        sentences.append(Span(sentence[0].start, sentence[-1].end))
        words += _cut(prose, sentence, cuts) if cuts else sentence
    return Document(text, tuple(words), tuple(sentences))


def from_tokens(sentences: Sequence[Sequence[str]]) -> Document:
    """Joins given tokens with spaces. Every token and sentence keeps its index, even if empty."""
    text = " ".join(" ".join(sentence) for sentence in sentences)
    check_text(text)
    words: list[Span] = []
    spans: list[Span] = []
    start = 0
    for sentence in sentences:
        offset = end = start
        for token in sentence:
            end = offset + len(token)
            words.append(Span(offset, end))
            offset = end + 1
        spans.append(Span(start, end))
        start = end + 1
    return Document(text, tuple(words), tuple(spans))


def from_spaced(text: str) -> Document:
    """One sentence whose words are what spaces separate, for tasks that point at no word."""
    check_text(text)
    words = tuple(Span(*word.span()) for word in re.finditer(r"\S+", text))
    return Document(text, words, (Span(0, len(text)),))


def split_sentences(words: Sequence[str]) -> list[Sequence[str]]:
    """Cuts given tokens after sentence-final punctuation, and any quotes or brackets it has."""
    starts, ended = [0], False
    for index, word in enumerate(words):
        if ended and not _AFTER_THE_END.fullmatch(word):
            starts.append(index)
            ended = False
        ended = ended or bool(_SENTENCE_END.fullmatch(word))
    return [words[start:end] for start, end in pairwise([*starts, len(words)]) if start < end]


def _cut(text: str, words: list[Span], cuts: list[int]) -> Iterator[Span]:
    for word in words:
        if inside := cuts[bisect_right(cuts, word.start) : bisect_left(cuts, word.end)]:
            pieces = pairwise([word.start, *inside, word.end])
            yield from filter(None, (trimmed(text, Span(*piece)) for piece in pieces))
        else:
            yield word
