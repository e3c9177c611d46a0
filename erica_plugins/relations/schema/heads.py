"""The heads for named labels."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from allennlp.common import FromParams, Lazy
from torch import Tensor, nn

from erica_plugins.formats.schema import label_key
from erica_plugins.relations.evaluation.calibration import CautiousCalibration
from erica_plugins.relations.schema.aids import NO_AIDS, NewLabelAids
from erica_plugins.relations.schema.matching import Items, LabelMatcher, Queries
from erica_plugins.relations.schema.meetings import Mentions
from erica_plugins.relations.schema.mention_head import MentionHead, TextMentionHead
from erica_plugins.relations.schema.pair_head import PairHead, TextPairHead
from erica_plugins.relations.schema.words import WordReader, Words


class NamedHeads(nn.Module, FromParams):
    """The model offers `input_dim`, and the `own_types` and `own_relations` that it trains on."""

    threshold: Tensor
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
        aids: NewLabelAids | None = None,
    ) -> None:
        super().__init__()
        self.words = words.construct(input_dim=input_dim)
        self.mentions = mentions.construct(reader=self.words, own_labels=len(own_types))
        self.pairs = pairs.construct(reader=self.words, own_labels=len(own_relations))
        self._aids = aids or NewLabelAids()
        self.register_buffer("threshold", torch.tensor(0.5))
        self.register_buffer("knows_labels", torch.tensor(False))
        # For given entities, and for found ones.
        self.calibrations = nn.ModuleList([CautiousCalibration(), CautiousCalibration()])
        self._own_rows = {
            matcher: {label_key(name): row for row, name in enumerate(names, 1)}
            for matcher, names in (
                (self.mentions.matcher, own_types),
                (self.pairs.matcher, own_relations),
            )
        }

    def of_texts(self, matcher: LabelMatcher, names: Sequence[str], texts: Tensor) -> Queries:
        own = [self._own_rows[matcher].get(label_key(name), 0) for name in names]
        return matcher.queries(texts, torch.tensor(own, device=texts.device))

    def span_items(self, words: Words, spans: Tensor, odds: Tensor) -> Items:
        return self.mentions(self.words.spans(words, spans), odds)

    def aids_for(self, queries: Queries) -> NewLabelAids:
        return NO_AIDS if queries.has_own else self._aids

    def pair_items(self, words: Words, mentions: Mentions, pairs: np.ndarray) -> Iterator[Items]:
        spans = self.words.spans(words, torch.from_numpy(mentions.spans).to(words.features.device))
        return self.pairs(words, mentions, spans, pairs)
