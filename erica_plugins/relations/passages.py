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

    def encode(
        self, encoder: DocumentEncoder, documents: Sequence[Document]
    ) -> list[DocumentVectors]:
        texts = [encoder.to_pieces(document.word_texts()) for document in documents]
        parts = [
            [pieces[start:end] for start, end in self(document)]
            for document, pieces in zip(documents, texts, strict=True)
        ]
        encoded = iter(encoder([part for own in parts for part in own]))
        return [_joined(list(islice(encoded, len(own)))) for own in parts]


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


def _joined(parts: Sequence[DocumentVectors]) -> DocumentVectors:
    if len(parts) == 1:
        return parts[0]
    starts = accumulate((len(part.pieces) for part in parts), initial=0)
    bounds = [part.bounds[1:] + start for part, start in zip(parts, starts, strict=False)]
    pieces = torch.cat([part.pieces for part in parts])
    return DocumentVectors(pieces, torch.cat([parts[0].bounds[:1], *bounds]))
