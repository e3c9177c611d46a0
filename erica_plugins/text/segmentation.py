"""Finds the words and sentences of a text, with exact offsets."""

import re
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from erica_plugins.document import Document, Span
from erica_plugins.errors import InputError
from erica_plugins.text.blanks import INVISIBLE

MAX_CHARACTERS = 2_000_000

# Inside a word, a soft hyphen or a joiner is part of it. Anywhere else it acts as a space.
_INVISIBLE_RUN = re.compile(rf"(?<=\w)[\xad\u200c\u200d\u2060](?=\w)|([{INVISIBLE}])")
# spaCy takes quadratic time on a long run with no space, so such runs are cut.
_LONG_RUN = re.compile(r"(?<!\S)\S{200,}")
_RUN_PIECE = 100
_EMPTY_LINE = re.compile(r"\n[^\S\n]*\n")
_SENTENCE_END = re.compile(r"[.!?]|[!?]+")
_AFTER_THE_END = re.compile(r"""[.!?"'”’)\]]+|-R[RS]B-""")
_SPACY_LOCK = threading.Lock()


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"character {error.start} is half of a surrogate pair") from None


def from_text(text: str, boundaries: Iterable[int] = ()) -> Document:
    """Splits `text` into words and sentences. No word crosses an offset in `boundaries`."""
    check_text(text)
    cuts = sorted(set(boundaries))
    words: list[Span] = []
    sentences: list[Span] = []
    for (start, end), starts_sentence in _tokens(text):
        if not words or starts_sentence or _EMPTY_LINE.search(text, words[-1].end, start):
            sentences.append(Span(start, end))
        else:
            sentences[-1] = Span(sentences[-1].start, end)
        inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        words.extend(Span(*piece) for piece in pairwise([start, *inside, end]))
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


def _tokens(text: str) -> Iterator[tuple[Span, bool]]:
    visible = _INVISIBLE_RUN.sub(lambda match: " " if match[1] else match[0], text)
    cuts = [
        cut
        for run in _LONG_RUN.finditer(visible)
        for cut in range(run.start() + _RUN_PIECE, run.end(), _RUN_PIECE)
    ]
    for start, end in pairwise([0, *cuts, len(text)]):
        starts_sentence = False
        for offset, length, is_space, is_first in _spacy_tokens(visible[start:end]):
            starts_sentence |= is_first and offset > 0
            if not is_space:
                yield Span(start + offset, start + offset + length), starts_sentence
                starts_sentence = False


def _spacy_tokens(text: str) -> list[tuple[int, int, bool, bool]]:
    # The memory zone keeps spaCy's vocabulary from growing. Threads cannot share one.
    with _SPACY_LOCK, _pipeline().memory_zone():
        return [(t.idx, len(t), t.is_space, bool(t.is_sent_start)) for t in _pipeline()(text)]


@cache
def _pipeline() -> Any:
    import spacy
    from spacy import attrs

    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    # Each word is new in a memory zone, and its other attributes would treble the time.
    getters, needed = pipeline.vocab.lex_attr_getters, (attrs.IS_PUNCT, attrs.IS_SPACE, attrs.LANG)
    pipeline.vocab.lex_attr_getters = {name: getters[name] for name in needed}
    pipeline.max_length = MAX_CHARACTERS
    return pipeline
