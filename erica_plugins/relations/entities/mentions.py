"""Finds the typed mentions of a document."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from allennlp.common import FromParams
from torch import Tensor, nn

from erica_plugins.document import Document, Labelled, WordRange
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.modeling.field import UNTYPED
from erica_plugins.modeling.spans import SpanScorer, candidate_spans
from erica_plugins.text.blanks import trimmed
from erica_plugins.text.shapes import NUM_SHAPES, word_shape

MAX_WIDTH = 14


class TypedMention(NamedTuple):
    words: WordRange
    type: str


class MentionFinder(nn.Module, FromParams):
    """Classifies every span of up to `max_width` words as one of the types, or as no mention.

    With `word_shapes` it sees the capitals and digits of each word and its two neighbours, which
    an uncased encoder hides. A span is kept if its log-odds as a mention pass `threshold`. That
    may be under 0, since a name with doubtful edges shares its chance among several spans.
    """

    # Adam moves a weight by about the learning rate, which is slow for a table that starts at 0.
    _SHAPE_SCALE = 3.0

    def __init__(
        self,
        input_dim: int,
        types: Sequence[str],
        hidden_dim: int = 128,
        max_width: int = MAX_WIDTH,
        word_shapes: bool = False,
        threshold: float = 0.0,
    ) -> None:
        super().__init__()
        self._types = list(types)
        self.threshold = threshold
        # Class 0 is "no mention", as nearly every span is.
        self.scorer = SpanScorer(input_dim, hidden_dim, max_width, len(types) + 1)
        nn.init.constant_(self.scorer.output.bias[1:], -6.0)
        self.shapes = nn.Parameter(torch.zeros(3 * NUM_SHAPES, input_dim)) if word_shapes else None

    def loss(self, document: Document, vectors: DocumentVectors) -> Tensor:
        """The negative log of the chance of what the labels allow, summed over spans."""
        if (document.labelled or Labelled()).types == frozenset():
            return vectors.pieces.new_zeros(())
        spans, logits = self._score(document, vectors)
        allowed = self._allowed(document, spans.cpu()).to(logits.device)
        return (logits.logsumexp(1) - logits.masked_fill(~allowed, -torch.inf).logsumexp(1)).sum()

    def find(self, document: Document, vectors: DocumentVectors) -> list[TypedMention]:
        """The mentions, in text order. The likelier wins a word."""
        spans, logits = self._score(document, vectors)
        odds = logits[:, 1:].logsumexp(1) - logits[:, 0]
        rows = likeliest_apart(document, spans, odds, self.threshold)
        kinds = logits[rows, 1:].argmax(1).tolist()
        return [
            TypedMention(WordRange(*span), self._types[kind])
            for span, kind in zip(spans[rows].tolist(), kinds, strict=True)
        ]

    def types_of(
        self, document: Document, vectors: DocumentVectors, mentions: Sequence[WordRange]
    ) -> list[str]:
        """The likeliest type of each, if it is a mention."""
        ordered = sorted(set(mentions))
        fitting = [(start, min(end, start + self.scorer.max_width)) for start, end in ordered]
        logits = self._logits(document, vectors, vectors.bounds.new_tensor(fitting).view(-1, 2))
        kinds = dict(zip(ordered, logits[:, 1:].argmax(1).tolist(), strict=True))
        return [self._types[kinds[mention]] for mention in mentions]

    def _score(self, document: Document, vectors: DocumentVectors) -> tuple[Tensor, Tensor]:
        spans = candidate_spans(document, self.scorer.max_width, vectors.pieces.device)
        return spans, self._logits(document, vectors, spans)

    def _logits(self, document: Document, vectors: DocumentVectors, spans: Tensor) -> Tensor:
        words = vectors.words
        if self.shapes is not None and len(words):
            shapes = spans.new_tensor([0, *map(word_shape, document.word_texts()), 0])
            around = shapes.unfold(0, 3, 1) + NUM_SHAPES * torch.arange(3, device=spans.device)
            seen = nn.functional.embedding_bag(around, self.shapes, mode="sum")
            words = words.add(seen, alpha=self._SHAPE_SCALE)
        return self.scorer(words, spans).float()

    def _allowed(self, document: Document, spans: Tensor) -> Tensor:
        """Shape: (spans, classes)

        An unmarked span may be of a type whose labels are incomplete, unless it touches a name.
        """
        complete = (document.labelled or Labelled()).types
        names = {
            document.word_range(mention): entity.type or UNTYPED
            for entity in document.entities or ()
            for mention in entity.name_mentions()
        }
        count = len(self._types) + 1
        open_types = [complete is not None and name not in complete for name in self._types]
        # Rows: each class alone, any class, and what an unmarked span may be.
        choices = torch.cat(
            [torch.eye(count), torch.ones(1, count), torch.tensor([[True, *open_types]])]
        ).bool()
        classes = {name: index for index, name in enumerate(self._types, 1)}
        marked = spans.new_zeros(len(document.words), self.scorer.max_width)
        inside = spans.new_zeros(len(document.words) + 1)
        for (start, end), kind in names.items():
            inside[start + 1 : end + 1] = 1
            if end - start <= self.scorer.max_width:
                marked[start, end - start - 1] = classes.get(kind, count)
        before, up_to = inside.cumsum(0)[spans].unbind(1)
        rows = marked[spans[:, 0], spans[:, 1] - spans[:, 0] - 1]
        return choices[rows.masked_fill(before == up_to, count + 1)]


def likeliest_apart(document: Document, spans: Tensor, odds: Tensor, least: float) -> list[int]:
    """The rows of `spans` whose odds pass `least`, in text order. The likelier wins a word."""
    likely = (odds > least).nonzero()[:, 0]
    likely = likely[odds[likely].argsort(descending=True, stable=True)]
    taken = bytearray(len(document.words))
    kept = []
    for row, (start, end) in zip(likely.tolist(), spans[likely].tolist(), strict=True):
        edges = document.words[start], document.words[end - 1]
        if not any(taken[start:end]) and all(trimmed(document.text, word) for word in edges):
            taken[start:end] = b"\1" * (end - start)
            kept.append((start, row))
    return [row for _, row in sorted(kept)]
