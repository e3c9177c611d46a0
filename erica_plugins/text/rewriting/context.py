"""A document's words, with what the rules of rewriting ask about a place among them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property

from erica_plugins.document import Document, Span
from erica_plugins.text.first_names import word_genders
from erica_plugins.text.layout import paragraph_starts
from erica_plugins.text.naming import plain_words
from erica_plugins.text.phrases import Kind
from erica_plugins.text.quotes import Quotes


class Context:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.words = plain_words(document)
        self._sentence_starts = {document.word_range(s).start for s in document.sentences}

    def word(self, index: int) -> str:
        """In lower case, and empty outside the text."""
        return self.words[index].lower() if 0 <= index < len(self.words) else ""

    def rest_of_sentence(self, index: int, most: int) -> list[str]:
        """Up to `most` words after the one at `index`, in lower case."""
        ahead = range(index + 1, min(index + 1 + most, len(self.words)))
        end = next((i for i in ahead if i in self._sentence_starts), ahead.stop)
        return [word.lower() for word in self.words[ahead.start : end]]

    def starts_sentence(self, index: int) -> bool:
        """Also after an opening quote, a bullet or a speaker's label."""
        before = self.word(index - 1)
        is_after_a_mark = index - 1 in self._sentence_starts and not before[:1].isalnum()
        return (
            index in self._sentence_starts
            or is_after_a_mark
            or before in (".", "!", "?", '"', "'", ":", ")", "--", "—", "–")
        )

    def quotation(self, span: Span) -> int:
        return self._quotes.number_at(span.start)

    def paragraph(self, span: Span) -> int:
        return bisect_right(self._paragraph_starts, self.document.sentence_index(span))

    def topic_before(self, span: Span, kind: Kind) -> int | None:
        """The last name that opens an earlier sentence and fits a pronoun of that `kind`."""
        topics = self._topics[kind]
        sentence = self.document.sentences[self.document.sentence_index(span)]
        earlier = bisect_left(topics, self.document.word_range(sentence).start)
        return topics[earlier - 1] if earlier else None

    @cached_property
    def _topics(self) -> dict[Kind | None, list[int]]:
        genders, found = word_genders(self.words), defaultdict(list)
        for index in sorted(self._sentence_starts - {len(self.words)}):
            # In "Peter's boat" and "Peter: Hello", Peter is not what the sentence is about.
            after = next((w for w in self.words[index : index + 6] if not w[:1].isupper()), "")
            if after.isalpha():
                found[genders[index]].append(index)
        return found

    @cached_property
    def lower_case_words(self) -> frozenset[str]:
        return frozenset(word for word in self.words if word.islower())

    @cached_property
    def proper_words(self) -> frozenset[str]:
        """Those that have a capital inside a sentence."""
        return frozenset(
            word
            for index, word in enumerate(self.words)
            if word[:1].isupper() and not self.starts_sentence(index)
        )

    @cached_property
    def words_before(self) -> dict[str, set[str]]:
        """For each capitalised word, the capitalised words that stand directly before it."""
        found = defaultdict(set)
        for index, word in enumerate(self.words[1:], 1):
            if word[:1].isupper() and self.words[index - 1][:1].isupper():
                found[word].add(self.words[index - 1])
        return found

    @cached_property
    def phrase_starts(self) -> frozenset[int]:
        """The first words of the mentions that have several."""
        clusters = self.document.entity_ranges()
        return frozenset(start for ranges in clusters for start, end in ranges if end > start + 1)

    @cached_property
    def _quotes(self) -> Quotes:
        return Quotes(self.document.text)

    @cached_property
    def _paragraph_starts(self) -> list[int]:
        return paragraph_starts(self.document)
