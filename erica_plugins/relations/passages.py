"""Cuts a document at paragraph breaks, so that one topic does not colour the next."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, islice, pairwise

import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from overrides import overrides

from erica_plugins.document import Document, WordRange
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.text.layout import paragraph_starts
from erica_plugins.text.topics import topic_cuts


class Passages(Registrable):
    """Each passage is encoded on its own, and a pair is scored in those that mention both."""

    default_implementation = "whole"

    def __call__(self, document: Document) -> list[WordRange]:
        return [WordRange(0, len(document.words))]

    def open_ends(self, document: Document) -> list[int]:
        """The words after which the encoder reads a full stop that the text does not have."""
        return []

    def encode(
        self, encoder: DocumentEncoder, documents: Sequence[Document]
    ) -> list[DocumentVectors]:
        texts = [encoder.to_pieces(document.word_texts()) for document in documents]
        open_ends = list(map(self.open_ends, documents))
        (stop,) = encoder.to_pieces(["."])
        for pieces, words in zip(texts, open_ends, strict=True):
            for word in words:
                pieces[word].append(stop[-1])
        parts = [
            [pieces[start:end] for start, end in self(document)]
            for document, pieces in zip(documents, texts, strict=True)
        ]
        encoded = iter(encoder([part for own in parts for part in own]))
        wholes = (_joined(list(islice(encoded, len(own)))) for own in parts)
        return list(map(_without_last_pieces, wholes, open_ends))


Passages.register("whole")(Passages)


@Passages.register("paragraphs")
class Paragraphs(Passages):
    """Paragraphs go together until they have `min_words`. A short last one joins those before.

    A passage of over `max_words` is cut where its subject changes, into parts of about half that.
    """

    def __init__(self, min_words: int = 100, max_words: int = 600) -> None:
        if not 1 <= min_words <= max_words // 2:
            raise ConfigurationError("min_words must be from 1 to half of max_words")
        self._min_words = min_words
        self._max_words = max_words

    @overrides
    def __call__(self, document: Document) -> list[WordRange]:
        cuts, length = [0], len(document.words)
        if length < 2 * self._min_words:
            return [WordRange(0, length)]
        starts = [document.word_range(sentence).start for sentence in document.sentences]
        for start in (starts[sentence] for sentence in paragraph_starts(document)):
            if min(start - cuts[-1], length - start) >= self._min_words:
                cuts.append(start)
        for first, end in pairwise([*cuts, length]):
            if end - first > self._max_words:
                words = list(map(document.text_of, document.words[first:end]))
                own = [
                    n - first for n in starts[bisect_left(starts, first) : bisect_left(starts, end)]
                ]
                cuts += [
                    first + n for n in topic_cuts(words, own, self._min_words, self._max_words // 2)
                ]
        return [WordRange(*ends) for ends in pairwise([*sorted(cuts), length])]

    @overrides
    def open_ends(self, document: Document) -> list[int]:
        """The encoder sees no line breaks, and would take a heading for the start of a name."""
        return [
            words.end - 1
            for sentence, following in pairwise(document.sentences)
            if document.text[sentence.end - 1 : sentence.end].isalnum()
            and "\n" in document.text[sentence.end : following.start]
            and (words := document.word_range(sentence)).start < words.end
        ]


def _without_last_pieces(vectors: DocumentVectors, words: list[int]) -> DocumentVectors:
    if not words:
        return vectors
    ends = vectors.bounds.new_tensor(words) + 1
    kept = vectors.bounds.new_ones(len(vectors.pieces)).index_fill(0, vectors.bounds[ends] - 1, 0)
    dropped = torch.zeros_like(vectors.bounds).index_fill(0, ends, 1).cumsum(0)
    return DocumentVectors(vectors.pieces[kept.bool()], vectors.bounds - dropped)


def _joined(parts: Sequence[DocumentVectors]) -> DocumentVectors:
    if len(parts) == 1:
        return parts[0]
    starts = accumulate((len(part.pieces) for part in parts), initial=0)
    bounds = [part.bounds[1:] + start for part, start in zip(parts, starts, strict=False)]
    pieces = torch.cat([part.pieces for part in parts])
    return DocumentVectors(pieces, torch.cat([parts[0].bounds[:1], *bounds]))
