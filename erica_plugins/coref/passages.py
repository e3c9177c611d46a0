"""Cuts a long document into the windows that the resolver reads one at a time."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple

from erica_plugins.document import Document, WordRange
from erica_plugins.text.phrases import Phrase, describe, plain
from erica_plugins.text.quotes import Quotes


class Candidate(NamedTuple):
    """A span that may be a mention. All its numbers count from the start of the document."""

    words: WordRange
    phrase: Phrase
    sentence: int
    quote: int
    """Which quotation it is in, or 0."""
    speaker: str | None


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
        first = self.document.words[start]
        return Candidate(
            WordRange(self.offset + start, self.offset + end),
            describe(self.words[start:end]),
            self.whole.sentence_index(first),
            self.quotes.number_at(first.start),
            self.whole.speakers[self.offset + start] if self.whole.speakers else None,
        )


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
