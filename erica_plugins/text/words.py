"""Finds the words of a text, with spaCy's English rules and a few more."""

import re
import threading
from functools import cache
from itertools import pairwise
from typing import Any

from erica_plugins.document import Span
from erica_plugins.text.lexicon import (
    CLOSING_ABBREVIATIONS,
    LEADING_ABBREVIATIONS,
    OTHER_ABBREVIATIONS,
)

# spaCy leaves these inside a word in a range of years, "(AP)—Kelvar" and "Oslo-" at a line's end.
_ALWAYS_A_WORD = re.compile(r"[‒–—―•◦▪‣●]|-{2,}|[-\u2010](?<=\w.)(?!\S)")
_SPACE = re.compile(r"[^\S ]|\xad(?!\w)")
# spaCy takes quadratic time on a long run with no space, so such runs are cut.
_LONG_RUN = re.compile(r"(?<!\S)\S{200,}")
_RUN_PIECE = 100
_SPACY_LOCK = threading.Lock()


def find_words(text: str) -> list[Span]:
    words = [Span(*match.span()) for match in _ALWAYS_A_WORD.finditer(text)]
    rest = _SPACE.sub(" ", _ALWAYS_A_WORD.sub(lambda match: " " * len(match[0]), text))
    cuts = [
        cut
        for run in _LONG_RUN.finditer(rest)
        for cut in range(run.start() + _RUN_PIECE, run.end(), _RUN_PIECE)
    ]
    for start, end in pairwise([0, *cuts, len(text)]):
        words += [
            Span(start + offset, start + offset + length)
            for offset, length, is_space in _spacy_tokens(rest[start:end])
            if not is_space
        ]
    return sorted(words)


def _spacy_tokens(text: str) -> list[list[int]]:
    # The memory zone keeps spaCy's vocabulary from growing. Threads cannot share one.
    with _SPACY_LOCK, _pipeline().memory_zone():
        return _pipeline().tokenizer(text).to_array(["IDX", "LENGTH", "IS_SPACE"]).tolist()


@cache
def _pipeline() -> Any:
    import spacy
    from spacy import attrs
    from spacy.lang.tokenizer_exceptions import emoticons

    pipeline = spacy.blank("en")
    # Each word is new in a memory zone, and its other attributes would treble the time.
    getters, needed = pipeline.vocab.lex_attr_getters, (attrs.IS_SPACE, attrs.LANG)
    pipeline.vocab.lex_attr_getters = {name: getters[name] for name in needed}
    # The end of "(AP):" is no emoticon, and "Wed" is not "We'd".
    unwanted = {*emoticons, "Wed", "wed", "Id", "id"}
    rules = {word: rule for word, rule in pipeline.tokenizer.rules.items() if word not in unwanted}
    for word in LEADING_ABBREVIATIONS | CLOSING_ABBREVIATIONS | OTHER_ABBREVIATIONS:
        rules[f"{word}."] = [{attrs.ORTH: f"{word}."}]
    pipeline.tokenizer.rules = rules
    return pipeline
