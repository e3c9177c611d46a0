"""Cuts a long document into the windows that the resolver reads one at a time."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from erica_plugins.document import Document, WordRange
from erica_plugins.text.first_names import word_genders
from erica_plugins.text.names import Name
from erica_plugins.text.phrases import Kind, Phrase, describe, plain
from erica_plugins.text.quotes import Quotes

_SEQUEL_WORDS = 14


class Naming(NamedTuple):
    """The proper names that are surely one thing's. One of them heads the mention."""

    group: int
    names: frozenset[Name]
    aliases: frozenset[tuple[Name, Name]] = frozenset()
    """The pairs of them that are one because the text says so."""


class Candidate(NamedTuple):
    """A span that may be a mention. All its numbers count from the start of the document."""

    words: WordRange
    phrase: Phrase
    sentence: int
    quote: int
    """Which quotation it is in, or 0."""
    speaker: str | None
    gender: Kind | None = None
    """Also from first names."""
    line: int = 0
    """The offset at which its line starts."""
    opens_sentence: bool = False
    frequency: int = 1
    """How often the passage has its head word."""
    sequel: frozenset[str] = frozenset()
    """The next words of its sentence, in lower case. They may say what it is."""
    types: tuple[float, ...] = ()
    """The log-probability of each of the model's entity types."""
    naming: Naming | None = None


@dataclass(frozen=True)
class Passage:
    whole: Document
    quotes: Quotes
    offset: int
    """The index in `whole` of its first word."""
    document: Document
    words: list[str]

    def candidate(self, start: int, end: int) -> Candidate:
        """From word indexes within the passage."""
        first, phrase = self.document.words[start], describe(self.words[start:end])
        sentence = self.whole.sentence_index(first)
        opening, closing = self._sentence_ranges[self.document.sentence_index(first)]
        return Candidate(
            WordRange(self.offset + start, self.offset + end),
            phrase,
            sentence,
            self.quotes.number_at(first.start),
            self.whole.speakers[self.offset + start] if self.whole.speakers else None,
            phrase.gender or self.genders[start + phrase.head],
            self._line_starts[bisect_right(self._line_starts, first.start) - 1],
            start == opening,
            self.counts[self.lower[start + phrase.head]],
            frozenset(self.lower[end : min(end + _SEQUEL_WORDS, closing)]),
        )

    @cached_property
    def lower(self) -> list[str]:
        return [word.lower() for word in self.words]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.lower)

    @cached_property
    def genders(self) -> list[Kind | None]:
        return word_genders(self.words)

    @cached_property
    def _sentence_ranges(self) -> list[WordRange]:
        return [self.document.word_range(sentence) for sentence in self.document.sentences]

    @cached_property
    def _line_starts(self) -> list[int]:
        """A break inside a sentence only wraps it, and starts no line."""
        text, sentences = self.whole.text, self.document.sentences
        later = (b.start for a, b in pairwise(sentences) if "\n" in text[a.end : b.start])
        return [text.rfind("\n", 0, sentences[0].start) + 1, *later]


def passages(document: Document, size: int) -> Iterator[Passage]:
    """Passages of about even length and at most `size` words, cut between sentences if possible."""
    quotes = Quotes(document.text)
    ends = [document.word_range(sentence).end for sentence in document.sentences]
    start, length = 0, len(document.words)
    while start < length:
        even = ceil((length - start) / ceil((length - start) / size))
        first = bisect_right(ends, start)
        last = bisect_right(ends, start + even - 1)
        if last == len(ends) or ends[last] > start + size:
            last -= 1
        end = ends[last] if last >= first and start + even < length else start + even
        part = replace(
            document,
            words=document.words[start:end],
            sentences=document.sentences[first : max(first, last) + 1],
        )
        yield Passage(document, quotes, start, part, [plain(word) for word in part.word_texts()])
        start = end
