"""Scores spans against the text of entity types."""

from typing import Any

import numpy as np
import torch
from allennlp.common import Registrable
from overrides import overrides
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, normalize

from erica_plugins.modeling.spans import SpanScorer, spans_within
from erica_plugins.relations.entities.mentions import MAX_WIDTH
from erica_plugins.relations.schema.matching import ROLE_DIM, Items, LabelMatcher
from erica_plugins.relations.schema.words import Read, WordReader, Words

_PRIOR_LOGIT = -5.0


class MentionHead(nn.Module, Registrable):
    """A cheap scorer proposes the spans that name a thing of any type, and only those are matched.

    A span is proposed if its log-odds pass `least_proposed`, and kept if its log-odds as one of
    the schema's types pass `threshold`. The model offers `reader` and `own_labels`.
    """

    default_implementation = "text"

    def __init__(
        self,
        reader: WordReader,
        own_labels: int = 0,
        max_width: int = MAX_WIDTH,
        least_proposed: float = -4.0,
        threshold: float = -2.0,
    ) -> None:
        super().__init__()
        self.least_proposed, self.threshold = least_proposed, threshold
        self.proposer = SpanScorer(reader.word_dim, 64, max_width, 1)
        self.matcher = LabelMatcher(reader.input_dim, own_labels)
        nn.init.constant_(self.proposer.output.bias, _PRIOR_LOGIT)

    def proposals(self, words: Words) -> tuple[Tensor, Tensor]:
        """Every short span of a sentence, (spans, 2), and its log-odds of being a mention."""
        sentences = words.sentences
        room = np.searchsorted(sentences, sentences, "right") - np.arange(len(sentences))
        device = words.features.device
        spans = spans_within(torch.from_numpy(room).to(device), self.proposer.max_width)
        return spans, self.proposer(words.features, spans)[:, 0]

    def likely(self, odds: Tensor, most: int) -> Tensor:
        """The numbers of the proposals that are worth matching."""
        best, numbers = odds.topk(min(most, len(odds)))
        return numbers[best > self.least_proposed]

    def forward(self, spans: Read, odds: Tensor) -> Items:
        raise NotImplementedError


@MentionHead.register("text")
class TextMentionHead(MentionHead):
    """A span means what its words do, and a little that is learned."""

    def __init__(self, reader: WordReader, own_labels: int = 0, **kwargs: Any) -> None:
        super().__init__(reader, own_labels, **kwargs)
        self._sizes = [reader.input_dim, ROLE_DIM, 1]
        self.output = nn.Linear(reader.span_dim, sum(self._sizes))
        self.gain = nn.Parameter(torch.tensor(2.0))
        nn.init.normal_(self.output.weight, std=0.01)

    @overrides
    def forward(self, spans: Read, odds: Tensor) -> Items:
        added, roles, priors = self.output(spans.features).split(self._sizes, dim=1)
        meanings = self.gain * spans.meanings + added / 4
        priors = priors[:, 0] + _PRIOR_LOGIT + logsigmoid(odds)
        return Items(meanings, roles, priors, normalize(meanings))
