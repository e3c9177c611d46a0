"""Encodes a schema's labels, once for all documents."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

import torch
from torch import Tensor

from erica_plugins.document import Document
from erica_plugins.formats.schema import Example, Label
from erica_plugins.relations.schema.heads import NamedHeads
from erica_plugins.relations.schema.label_texts import LabelTexts
from erica_plugins.relations.schema.matching import LabelMatcher, Queries
from erica_plugins.relations.schema.meetings import Mentions
from erica_plugins.relations.schema.words import Encoded
from erica_plugins.text.segmentation import from_text


class LabelQueries:
    def __init__(
        self, heads: NamedHeads, texts: LabelTexts, encode: Callable[[Document], Encoded]
    ) -> None:
        self._heads, self._texts, self._encode = heads, texts, encode
        self._known: dict[tuple[LabelMatcher, Sequence[Label]], Queries] = {}

    def forget(self) -> None:
        """Call this when weights change."""
        self._known = {}

    def __call__(self, matcher: LabelMatcher, labels: tuple[Label, ...]) -> Queries:
        if (queries := self._known.get((matcher, labels))) is None:
            queries = self._known[matcher, labels] = self._queries(matcher, labels)
        return queries

    def _queries(self, matcher: LabelMatcher, labels: Sequence[Label]) -> Queries:
        """A label's examples join its text as a prototype."""
        texts = self._texts([(label.wording or label.name, label.description) for label in labels])
        queries = self._heads.of_texts(matcher, [label.name for label in labels], texts)
        if not (examples := [self._likeness(one) for label in labels for one in label.examples]):
            return queries
        counts, table = [len(label.examples) for label in labels], torch.cat(examples)
        sums = [table[start:end].sum(0) for start, end in pairwise(accumulate(counts, initial=0))]
        sizes = table.new_tensor(counts)
        means = torch.stack(sums) / sizes.clamp(min=1)[:, None]
        return queries._replace(prototypes=means, example_counts=sizes)

    def _likeness(self, example: Example) -> Tensor:
        document = from_text(example.text, [edge for span in example.spans for edge in span])
        encoded, spans = self._encode(document), list(map(document.word_range, example.spans))
        words = self._heads.words(encoded)
        if len(spans) == 1:
            sure = words.features.new_zeros(1)
            return self._heads.span_items(words, encoded.shapes.new_tensor(spans), sure).likeness
        mentions = Mentions.of([[span] for span in spans])
        return next(
            self._heads.pair_items(words, mentions, mentions.entities.argsort()[None])
        ).likeness
