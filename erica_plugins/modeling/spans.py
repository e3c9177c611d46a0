"""Scores every short span of a document without building a vector for each."""

import torch
from torch import Tensor, nn

from erica_plugins.document import Document


def candidate_spans(document: Document, max_width: int, device: torch.device) -> Tensor:
    """Word ranges of up to `max_width` words within a sentence, in order. Shape: (spans, 2)"""
    ends = [document.word_range(sentence).end for sentence in document.sentences]
    sentence_ends = torch.tensor([*ends, len(document.words)], device=device)
    starts = torch.arange(len(document.words), device=device)
    room = sentence_ends[torch.searchsorted(sentence_ends, starts, right=True)] - starts
    return spans_within(room, max_width)


def spans_within(room: Tensor, max_width: int) -> Tensor:
    """`room` has, for each word, how many words its sentence has from there on."""
    first, extra = (torch.arange(max_width, device=room.device) < room[:, None]).nonzero().unbind(1)
    return torch.stack([first, first + extra + 1], dim=1)


class SpanScorer(nn.Module):
    """One hidden layer over a span's first word, last word, mean word and width.

    The layer is linear in each, so words are projected once and a span costs only a sum.
    """

    _SPANS_PER_SLICE = 2048

    def __init__(self, input_dim: int, hidden_dim: int, max_width: int, output_dim: int) -> None:
        super().__init__()
        self.max_width = max_width
        self.project = nn.Linear(input_dim, 3 * hidden_dim)
        self.width = nn.Embedding(max_width, hidden_dim)
        self.output = nn.Linear(hidden_dim, output_dim)
        nn.init.zeros_(self.width.weight)

    def forward(self, words: Tensor, spans: Tensor) -> Tensor:
        """(words, input) and (spans, 2), ordered by start, to (spans, output)."""
        if len(spans) == 0:
            return words.new_zeros(0, self.output.out_features)
        return torch.cat([self._score(words, part) for part in spans.split(self._SPANS_PER_SLICE)])

    def _score(self, words: Tensor, spans: Tensor) -> Tensor:
        offset = int(spans[0, 0])
        first, last, inner = self.project(words[offset : int(spans.max())]).chunk(3, dim=1)
        starts, ends = (spans - offset).unbind(1)
        sums = nn.functional.pad(inner.cumsum(0), (0, 0, 1, 0))
        widths, count = ends - starts, len(first)
        table = torch.cat([first, last, sums, self.width.weight])
        # One fused pass sums each span's rows: first, last, two running sums for the mean, width.
        rows = [starts, count + ends - 1, 2 * count + ends, 2 * count + starts, 3 * count + widths]
        ones, shares = table.new_ones(len(spans)), 1 / widths.to(table.dtype)
        weights = torch.stack([ones, ones, shares, -shares, ones], dim=1)
        hidden = nn.functional.embedding_bag(
            torch.stack(rows, dim=1), table, mode="sum", per_sample_weights=weights
        )
        return self.output(hidden.relu())
