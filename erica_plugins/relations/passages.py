"""Cuts a document at paragraph breaks, so that one topic does not colour the next."""

from collections.abc import Sequence
from itertools import accumulate, islice, pairwise

import torch
from allennlp.common import Registrable
from overrides import overrides

from erica_plugins.document import Document, WordRange
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.text.layout import paragraph_starts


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
    """Paragraphs go together until they have `min_words`. A short last one joins those before."""

    def __init__(self, min_words: int = 100) -> None:
        self._min_words = min_words

    @overrides
    def __call__(self, document: Document) -> list[WordRange]:
        cuts, length = [0], len(document.words)
        for sentence in paragraph_starts(document) if length >= 2 * self._min_words else ():
            start = document.word_range(document.sentences[sentence]).start
            if min(start - cuts[-1], length - start) >= max(self._min_words, 1):
                cuts.append(start)
        return [WordRange(*ends) for ends in pairwise([*cuts, length])]


def _joined(parts: Sequence[DocumentVectors]) -> DocumentVectors:
    if len(parts) == 1:
        return parts[0]
    starts = accumulate((len(part.pieces) for part in parts), initial=0)
    bounds = [part.bounds[1:] + start for part, start in zip(parts, starts, strict=False)]
    pieces = torch.cat([part.pieces for part in parts])
    return DocumentVectors(pieces, torch.cat([parts[0].bounds[:1], *bounds]))
