"""Scores every span as a mention, keeps the best, and builds vectors for those alone."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from typing import NamedTuple

import torch
from allennlp.common import FromParams
from torch import Tensor, nn

from erica_plugins.coref.labels import UNKNOWN, ClusterLabels
from erica_plugins.coref.passages import Candidate, Passage
from erica_plugins.coref.spans import offered_spans
from erica_plugins.document import WordRange
from erica_plugins.modeling.spans import SpanScorer
from erica_plugins.text.phrases import Kind

# A short text can be all mentions.
_EXTRA_SPANS = 12
_PRIOR_LOGIT = -4.0
_SURE = 6.0
# Where singletons are unmarked, a first mention scores low until something refers to it.
_LOWEST_LIKELY_SCORE = -2.0


class Mentions(NamedTuple):
    """In order of start, then end."""

    candidates: list[Candidate]
    scores: Tensor
    """Shape: (mentions,)"""
    vectors: Tensor
    """Shape: (mentions, output_dim)"""

    def are_likely(self) -> Tensor:
        """Most kept spans are no mentions at all."""
        return self.scores > _LOWEST_LIKELY_SCORE

    def select(self, rows: list[int]) -> "Mentions":
        return Mentions([self.candidates[i] for i in rows], self.scores[rows], self.vectors[rows])

    def then(self, later: "Mentions") -> "Mentions":
        return Mentions(
            self.candidates + later.candidates,
            torch.cat([self.scores, later.scores]),
            torch.cat([self.vectors, later.vectors]),
        )


class MentionProposer(nn.Module, FromParams):
    """Each scheme has a score of its own, since schemes disagree on what a mention is."""

    def __init__(
        self,
        input_dim: int,
        num_schemes: int,
        max_width: int = 30,
        spans_per_word: float = 0.3,
        hidden_dim: int = 192,
        output_dim: int = 320,
        dropout: float = 0.2,
        lowest_score: float = -torch.inf,
    ) -> None:
        super().__init__()
        self.output_dim = output_dim
        self._spans_per_word = spans_per_word
        self._lowest_score = lowest_score
        self.scorer = SpanScorer(input_dim, hidden_dim, max_width, num_schemes)
        self.attention = nn.Linear(input_dim, 1)
        self.project = nn.Linear(3 * input_dim, output_dim)
        self.width = nn.Embedding(max_width, output_dim)
        self.kind = nn.Embedding(2 * len(Kind), output_dim)
        self.scheme = nn.Embedding(num_schemes, output_dim)
        self.finish = nn.Sequential(nn.GELU(), nn.LayerNorm(output_dim), nn.Dropout(dropout))
        nn.init.constant_(self.scorer.output.bias, _PRIOR_LOGIT)
        for embedding in (self.width, self.kind, self.scheme):
            nn.init.normal_(embedding.weight, std=0.05)

    def forward(
        self,
        passage: Passage,
        words: Tensor,
        scheme: int,
        gold: ClusterLabels | Collection[WordRange] = (),
    ) -> tuple[Mentions, Tensor]:
        """The kept mentions, and the loss against `gold`. In training, gold spans are all kept."""
        labels = gold if isinstance(gold, ClusterLabels) else ClusterLabels([gold])
        spans = offered_spans(passage, self.scorer.max_width, words.device)
        scores = self.scorer(words, spans)[:, scheme]
        marks = labels.mark(passage, spans, scores.detach())
        loss = nn.functional.binary_cross_entropy_with_logits(
            scores, (marks >= 0).float(), weight=(marks != UNKNOWN).float(), reduction="sum"
        )
        rank = scores.detach().masked_fill((marks >= 0) & self.training, torch.inf)
        count = int(self._spans_per_word * len(words)) + _EXTRA_SPANS
        kept = best_uncrossed(spans, rank, count, self._lowest_score)
        mentions = self._mentions(passage, words, spans[kept], scores[kept], scheme)
        labels.remember((candidate.words for candidate in mentions.candidates), marks[kept])
        return mentions, loss

    def given(
        self, passage: Passage, words: Tensor, scheme: int, ranges: Sequence[WordRange]
    ) -> Mentions:
        """Those of a document's sorted `ranges` that start in the passage, as sure mentions."""
        edges = passage.offset, passage.offset + len(words)
        own = ranges[slice(*(bisect_left(ranges, (edge,)) for edge in edges))]
        spans = (
            torch.tensor(own, dtype=torch.long, device=words.device).view(-1, 2) - passage.offset
        )
        # The start of a very long mention stands for it.
        spans[:, 1] = spans[:, 1].minimum(spans[:, 0] + self.scorer.max_width).clamp(max=len(words))
        found = self._mentions(passage, words, spans, words.new_full((len(own),), _SURE), scheme)
        whole = zip(found.candidates, own, strict=True)
        return found._replace(candidates=[c._replace(words=words) for c, words in whole])

    def _mentions(
        self, passage: Passage, words: Tensor, spans: Tensor, scores: Tensor, scheme: int
    ) -> Mentions:
        candidates = [passage.candidate(start, end) for start, end in spans.tolist()]
        return Mentions(candidates, scores, self._vectors(words, spans, candidates, scheme))

    def _vectors(
        self, words: Tensor, spans: Tensor, candidates: list[Candidate], scheme: int
    ) -> Tensor:
        """From the first word, the last, and a mean that attends to the head."""
        starts, ends = spans.unbind(1)
        inside = starts[:, None] + torch.arange(self.scorer.max_width, device=words.device)
        is_inside = inside < ends[:, None]  # Shape: (mentions, max_width)
        inside = inside * is_inside
        weights = self.attention(words)[inside, 0].masked_fill(~is_inside, -torch.inf).softmax(1)
        widths = ends - starts
        heads = nn.functional.embedding_bag(
            inside[is_inside],
            words,
            widths.cumsum(0) - widths,
            mode="sum",
            per_sample_weights=weights[is_inside],
        )
        kinds = spans.new_tensor([2 * c.phrase.kind + bool(c.quote) for c in candidates])
        vectors = self.project(torch.cat([words[starts], words[ends - 1], heads], dim=1))
        features = self.width(widths - 1) + self.kind(kinds) + self.scheme.weight[scheme]
        return self.finish(vectors + features)


def best_uncrossed(
    spans: Tensor, scores: Tensor, count: int, lowest: float = -torch.inf
) -> list[int]:
    """The rows, in order, of up to `count` best spans that cross no better one.

    Of those that score under `lowest`, only the very best span can be kept.
    """
    best = scores.topk(min(len(scores), 3 * count)).indices
    best = best[: max(1, int((scores >= lowest).sum()))]
    latest_end: dict[int, int] = {}
    earliest_start: dict[int, int] = {}
    kept: list[int] = []
    for row, (start, end) in zip(best.tolist(), spans[best].tolist(), strict=True):
        if len(kept) < count and not any(
            latest_end.get(edge, 0) > end or earliest_start.get(edge, start) < start
            for edge in range(start + 1, end)
        ):
            kept.append(row)
            latest_end[start] = max(end, latest_end.get(start, 0))
            earliest_start[end] = min(start, earliest_start.get(end, start))
    return sorted(kept)
