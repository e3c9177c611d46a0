"""Finds the words of a text, with spaCy's English rules and a few more."""

import re
import threading
from functools import cache, lru_cache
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
_RUN = re.compile(r"\S+")
_MOST_KNOWN_RUNS = 30_000
_SPACY_LOCK = threading.Lock()


def find_words(text: str) -> list[Span]:
    words = [Span(*match.span()) for match in _ALWAYS_A_WORD.finditer(text)]
    rest = _SPACE.sub(" ", _ALWAYS_A_WORD.sub(lambda match: " " * len(match[0]), text))
    cuts = [
        cut
        for run in _LONG_RUN.finditer(rest)
        for cut in range(run.start() + _RUN_PIECE, run.end(), _RUN_PIECE)
    ]
    for first, last in pairwise([0, *cuts, len(text)]):
        for run in _RUN.finditer(rest, first, last):
            at = run.start()
            for start, end in _words_in(run[0]):
                words.append(Span(at + start, at + end))
    return sorted(words)


@lru_cache(maxsize=_MOST_KNOWN_RUNS)
def _words_in(run: str) -> tuple[tuple[int, int], ...]:
    """`run` has no space."""
    with _SPACY_LOCK:
        tokenizer = _tokenizer()
        # Only an exception, such as "cannot", splits mere letters.
        if run.isascii() and run.isalpha() and run not in tokenizer.rules:
            return ((0, len(run)),)
        # The memory zone keeps spaCy's vocabulary from growing. Threads cannot share one.
        with tokenizer.vocab.memory_zone():
            return tuple((word.idx, word.idx + len(word)) for word in tokenizer(run))


@cache
def _tokenizer() -> Any:
    from spacy import attrs, util
    from spacy.lang.en import EnglishDefaults as English
    from spacy.lang.tokenizer_exceptions import emoticons
    from spacy.tokenizer import Tokenizer
    from spacy.vocab import Vocab

    # The end of "(AP):" is no emoticon, and "Wed" is not "We'd".
    unwanted = {*emoticons, "Wed", "wed", "Id", "id"}
    rules = {w: rule for w, rule in English.tokenizer_exceptions.items() if w not in unwanted}
    for word in LEADING_ABBREVIATIONS | CLOSING_ABBREVIATIONS | OTHER_ABBREVIATIONS:
        rules[f"{word}."] = [{attrs.ORTH: f"{word}."}]
    return Tokenizer(
        Vocab(),  # An English one would work out attributes of each word, which trebles the time.
        rules,
        util.compile_prefix_regex(English.prefixes).search,
        util.compile_suffix_regex(English.suffixes).search,
        util.compile_infix_regex(English.infixes).finditer,
        English.token_match,
        English.url_match,
    )
