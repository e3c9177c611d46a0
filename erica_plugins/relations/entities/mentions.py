"""Finds the typed mentions of a document."""

from collections.abc import Sequence
from typing import NamedTuple

from allennlp.common import FromParams
from torch import Tensor, nn

from erica_plugins.document import Document, WordRange
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.modeling.field import UNTYPED
from erica_plugins.modeling.spans import SpanScorer, candidate_spans
from erica_plugins.text.blanks import trimmed

MAX_WIDTH = 14


class TypedMention(NamedTuple):
    words: WordRange
    type: str


class MentionFinder(nn.Module, FromParams):
    """Classifies every span of up to `max_width` words as one of the types, or as no mention."""

    def __init__(
        self,
        input_dim: int,
        types: Sequence[str],
        hidden_dim: int = 128,
        max_width: int = MAX_WIDTH,
    ) -> None:
        super().__init__()
        self._types = list(types)
        # Class 0 is "no mention", as nearly every span is.
        self.scorer = SpanScorer(input_dim, hidden_dim, max_width, len(types) + 1)
        nn.init.constant_(self.scorer.output.bias[1:], -6.0)

    def loss(self, document: Document, vectors: DocumentVectors) -> Tensor:
        """Cross-entropy, summed over spans."""
        spans, logits = self._score(document, vectors)
        classes = {name: index for index, name in enumerate(self._types, 1)}
        gold = spans.new_zeros(len(document.words), self.scorer.max_width)
        for entity, ranges in zip(document.entities or (), document.entity_ranges(), strict=True):
            for start, end in ranges:
                if end - start <= self.scorer.max_width:
                    gold[start, end - start - 1] = classes.get(entity.type or UNTYPED, -1)
        targets = gold[spans[:, 0], spans[:, 1] - spans[:, 0] - 1]
        return nn.functional.cross_entropy(logits, targets, ignore_index=-1, reduction="sum")

    def find(self, document: Document, vectors: DocumentVectors) -> list[TypedMention]:
        """Spans that are likelier mentions than not, in text order. The likelier wins a word."""
        spans, logits = self._score(document, vectors)
        odds = logits[:, 1:].logsumexp(1) - logits[:, 0]
        likely = (odds > 0).nonzero()[:, 0]
        likely = likely[odds[likely].argsort(descending=True, stable=True)]
        taken = bytearray(len(document.words))
        found = []
        for (start, end), kind in zip(
            spans[likely].tolist(), logits[likely, 1:].argmax(1).tolist(), strict=True
        ):
            edges = document.words[start], document.words[end - 1]
            if not any(taken[start:end]) and all(trimmed(document.text, word) for word in edges):
                taken[start:end] = b"\1" * (end - start)
                found.append(TypedMention(WordRange(start, end), self._types[kind]))
        return sorted(found)

    def _score(self, document: Document, vectors: DocumentVectors) -> tuple[Tensor, Tensor]:
        spans = candidate_spans(document, self.scorer.max_width, vectors.pieces.device)
        return spans, self.scorer(vectors.words, spans)
