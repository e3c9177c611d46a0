"""The heads for named labels, and how they read a schema's labels and a document."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
import torch
from allennlp.common import FromParams, Lazy
from torch import Tensor, nn

from erica_plugins.document import Document, Relation, WordRange
from erica_plugins.formats.schema import Example, Label, label_key
from erica_plugins.relations.evaluation.calibration import Calibration
from erica_plugins.relations.schema.matching import Items, LabelMatcher, Queries
from erica_plugins.relations.schema.meetings import Mentions, meetings
from erica_plugins.relations.schema.mention_head import MentionHead, TextMentionHead
from erica_plugins.relations.schema.pair_head import PairHead, TextPairHead
from erica_plugins.relations.schema.words import Encoded, WordReader, Words

_SPANS_PER_SLICE = 4096

Encode = Callable[[Example], tuple[Encoded, list[WordRange]]]
"""Gives an example's words, and the word range of each of its spans."""


class NamedHeads(nn.Module, FromParams):
    """The model offers `input_dim`, and the `own_types` and `own_relations` that it trains on.

    What the heads learn of a catalogue's labels holds less well for new ones than what the encoder
    knew. So outside that training it counts only `trust` times.
    """

    knows_labels: Tensor
    """Whether the model's classifiers beside these heads are trained, and fit its encoder."""

    def __init__(
        self,
        input_dim: int,
        own_types: Sequence[str] = (),
        own_relations: Sequence[str] = (),
        words: Lazy[WordReader] = Lazy(WordReader),  # noqa: B008
        mentions: Lazy[MentionHead] = Lazy(TextMentionHead),  # noqa: B008
        pairs: Lazy[PairHead] = Lazy(TextPairHead),  # noqa: B008
        trust: float = 0.6,
    ) -> None:
        super().__init__()
        self._trust, self._has_own = trust, bool(own_types)
        self.words = words.construct(input_dim=input_dim)
        self.mentions = mentions.construct(reader=self.words, own_labels=len(own_types))
        self.pairs = pairs.construct(reader=self.words, own_labels=len(own_relations))
        self.register_buffer("knows_labels", torch.tensor(False))
        # For given entities, and for found ones.
        self.calibrations = nn.ModuleList([Calibration(), Calibration()])
        self._own_rows = {
            matcher: {label_key(name): row for row, name in enumerate(names, 1)}
            for matcher, names in (
                (self.mentions.matcher, own_types),
                (self.pairs.matcher, own_relations),
            )
        }

    @property
    def trust(self) -> float:
        return 1.0 if self.training and not self._has_own else self._trust

    def read(self, encoded: Encoded) -> Words:
        return self.words(encoded, self.trust)

    def of_texts(self, matcher: LabelMatcher, names: Sequence[str], texts: Tensor) -> Queries:
        own = [self._own_rows[matcher].get(label_key(name), 0) for name in names if self._has_own]
        return matcher.queries(
            texts, self.trust, torch.tensor(own, device=texts.device) if own else None
        )

    def queries(
        self, matcher: LabelMatcher, labels: Sequence[Label], texts: Tensor, encode: Encode
    ) -> Queries:
        """A label's examples join its text as a prototype."""
        queries = self.of_texts(matcher, [label.name for label in labels], texts)
        examples = [self._likeness(*encode(one)) for label in labels for one in label.examples]
        if not examples:
            return queries
        counts, table = [len(label.examples) for label in labels], torch.cat(examples)
        sums = [table[start:end].sum(0) for start, end in pairwise(accumulate(counts, initial=0))]
        sizes = table.new_tensor(counts)
        means = torch.stack(sums) / sizes.clamp(min=1)[:, None]
        return queries._replace(prototypes=means, example_counts=sizes)

    def span_items(self, words: Words, spans: Tensor, odds: Tensor) -> Items:
        return self.mentions(self.words.spans(words, spans), odds, self.trust)

    def type_logits(self, words: Words, spans: Tensor, odds: Tensor, types: Queries) -> Tensor:
        """Shape: (spans, types)"""
        parts = zip(spans.split(_SPANS_PER_SLICE), odds.split(_SPANS_PER_SLICE), strict=True)
        return torch.cat([self.mentions.matcher(self.span_items(words, *p), types) for p in parts])

    def pair_items(self, words: Words, mentions: Mentions, pairs: np.ndarray) -> Iterator[Items]:
        spans = self.words.spans(words, torch.from_numpy(mentions.spans).to(words.features.device))
        return self.pairs(words, mentions, spans, pairs, self.trust)

    def relations(
        self,
        document: Document,
        words: Words,
        passages: Sequence[WordRange],
        labels: Sequence[Label],
        queries: Queries,
        cut: float,
    ) -> list[Relation]:
        """Those with a raw score of `cut` or more. Evidence is where each scores highest."""
        mentions, sentences = Mentions.of(document.entity_ranges()), words.sentences
        pairs = meetings(mentions, sentences, passages, self.pairs.max_distance)
        if not len(pairs):
            return []
        ends, places = mentions.entities[pairs].tolist(), sentences[mentions.spans[pairs, 0]]
        best: dict[tuple[int, ...], tuple[float, int]] = {}
        first = 0
        for items in self.pair_items(words, mentions, pairs):
            scores = self.pairs.matcher(items, queries).double().sigmoid()
            kept = scores >= cut
            for (row, column), score in zip(
                kept.nonzero().tolist(), scores[kept].tolist(), strict=True
            ):
                key = (*ends[first + row], column)
                best[key] = max(best.get(key, (-1.0, 0)), (score, -first - row))
            first += len(scores)
        return [
            Relation(
                head, tail, labels[n].name, None, score, tuple(np.unique(places[-at]).tolist())
            )
            for (head, tail, n), (score, at) in best.items()
        ]

    def _likeness(self, encoded: Encoded, spans: list[WordRange]) -> Tensor:
        words = self.read(encoded)
        if len(spans) == 1:
            sure = words.features.new_zeros(1)
            return self.span_items(words, encoded.shapes.new_tensor(spans), sure).likeness
        mentions = Mentions.of([[span] for span in spans])
        pair = mentions.entities.argsort()[None]
        return next(self.pair_items(words, mentions, pair)).likeness
