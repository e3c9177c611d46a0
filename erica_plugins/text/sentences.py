"""Decides which full stops, and other marks, end a sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from erica_plugins.document import Span
from erica_plugins.text.lexicon import (
    BEFORE_A_NUMBER,
    CLOSING_ABBREVIATIONS,
    LEADING_ABBREVIATIONS,
    SENTENCE_OPENERS,
    is_verb,
)
from erica_plugins.text.phrases import PREPOSITIONS, word_set

_STOPS = ".!?…。！？｡؟۔।॥።‼⁇⁈⁉"
_CLOSERS = word_set(") ] } ” ’ » '' 」 』 ）")
_OPENERS = word_set("( [ “ ‘ « `` ` \" '")
_ITEM_NUMBER = re.compile(r"\d{1,2}(\.\d{1,2})*|[IVX]{1,4}|[A-Za-z]")
# "Kelvar Inc. Chairman Ilsa Voss" and "the U.S. Navy" go on.
_CONTINUES_A_NAME = word_set(
    "Chairman Chairwoman Chief President Vice Director Executive CEO CFO Secretary Senator Mayor "
    "Attorney Ambassador Judge Ltd Inc LLC Limited Day Award Center Centre School High Boulevard "
    "Army Navy Air Marine Coast Senate House Congress Supreme District Court Department State "
    "Treasury Federal National Embassy Government Census Security General Open "
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
)
# How far to look for a verb, so that time stays linear.
_NEAR = 30


def in_sentences(text: str, words: list[Span], breaks: Sequence[int]) -> Iterator[list[Span]]:
    """The `words` of each sentence. None crosses an offset in `breaks`."""
    firsts = (bisect_left(words, offset, key=attrgetter("start")) for offset in breaks)
    for start, end in pairwise([0, *firsts, len(words)]):
        if start < end:
            yield from _Paragraph(text, words[start:end]).sentences()


class _Paragraph:
    def __init__(self, text: str, spans: list[Span]) -> None:
        self._spans = spans
        self._words = [text[start:end] for start, end in spans]
        self._in_quotes = False

    def sentences(self) -> Iterator[list[Span]]:
        start = following = 0
        for index, word in enumerate(self._words):
            if word == '"':
                self._in_quotes = not self._in_quotes
            elif word[-1] in _STOPS and index >= following:
                following = self._after_closers(index + 1)
                if following == len(self._words) or self._ends(start, index, following):
                    yield [
                        *self._spans[start:index],
                        *self._with_stop_apart(index),
                        *self._spans[index + 1 : following],
                    ]
                    start = following
        if start < len(self._spans):
            yield self._spans[start:]

    def _word(self, index: int) -> str:
        return self._words[index] if 0 <= index < len(self._words) else ""

    def _touches_previous(self, index: int) -> bool:
        return index < len(self._spans) and self._spans[index - 1].end == self._spans[index].start

    def _after_closers(self, index: int) -> int:
        while word := self._word(index):
            is_closing_quote = word in "\"'" and (
                self._touches_previous(index)
                or (self._in_quotes and not self._touches_previous(index + 1))
            )
            if not (is_closing_quote or word in _CLOSERS or not word.strip(_STOPS)):
                break
            index += 1
        return index

    def _with_stop_apart(self, index: int) -> list[Span]:
        """The stop of "Henry V." is the sentence's. "U.S." keeps its own."""
        word, (start, end) = self._words[index], self._spans[index]
        if word.endswith(".") and word[:-1].isalnum() and self._word(index + 1) != ".":
            return [Span(start, end - 1), Span(end - 1, end)]
        return [self._spans[index]]

    def _ends(self, start: int, stop: int, following: int) -> bool:
        word, before = self._words[stop], self._word(stop - 1)
        first = following + (self._words[following] in _OPENERS)
        after = self._word(first)
        if self._words[following] in (",", ";", ":"):
            return False
        if word.strip(_STOPS) and word.endswith(".") and self._word(stop + 1) != ".":
            return stop > start and self._abbreviation_ends(start, stop, first)
        if word != "." or following > stop + 1:
            is_pause = word in ("...", "…") and (after == "I" or not after[:1].isupper())
            ends_a_title = word in ("!", "?") and self._words[following] in ("(", "–", "—")
            return not (after.islower() or is_pause or (ends_a_title and not after.istitle()))
        if stop == start + 1 and _ITEM_NUMBER.fullmatch(before):
            return False
        if after[:1].isdigit():
            return before.lower() not in BEFORE_A_NUMBER
        if after.islower() and not self._words[start].islower():
            return len(before) > 4 or after in ("he", "she", "it", "they", "we", "i")
        return True

    def _abbreviation_ends(self, start: int, stop: int, first: int) -> bool:
        stem, after = self._words[stop][:-1], self._word(first)
        if stem in LEADING_ABBREVIATIONS or not after[:1].isupper():
            return False
        if after.lower() in SENTENCE_OPENERS and (after.istitle() or after == "I"):
            return self._word(first + 1) != "-"
        if after in _CONTINUES_A_NAME or self._word(first - 1) == "(":
            return False
        earlier = self._words[max(start, stop - _NEAR) : stop]
        if stem in CLOSING_ABBREVIATIONS:
            return after[:-1] not in CLOSING_ABBREVIATIONS and any(map(str.islower, earlier))
        # "She moved to the U.S. Ruben Aske stayed." has a verb on each side.
        can_end_a_phrase = "." in stem and (
            stem.islower()
            or earlier[-1] == ","
            or (earlier[-1] == "the" and self._word(stop - 2) in PREPOSITIONS - {"of"})
        )
        later = (word for word in self._words[first : first + _NEAR] if not word[0].isupper())
        verb = next(later, "")
        return (
            can_end_a_phrase
            and (is_verb(verb) or (verb.endswith("s") and len(verb) > 4))
            and any(is_verb(word) or (word.islower() and word.endswith("s")) for word in earlier)
        )
