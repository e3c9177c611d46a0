"""Scores each candidate as an entity of the supports, which are read behind the query."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.predictors import Predictor
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.document import Mention, WordRange
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.markers import hide_mention
from erica_plugins.encoding.pieces import WordPieces
from erica_plugins.encoding.pooling import EntityPooler, EntityRanges, MeanPooler
from erica_plugins.errors import InputError
from erica_plugins.modeling.examples.metric import LabelAccuracy
from erica_plugins.modeling.examples.model import TaskModel
from erica_plugins.modeling.examples.predictor import TaskPredictor
from erica_plugins.modeling.predictor import Json
from erica_plugins.wikihop.reader import Question


@Model.register("wikihop")
class CandidateScorer(TaskModel):
    """With `masked`, each candidate is read as one random marker, wherever it occurs."""

    default_predictor = "wikihop"
    metric: LabelAccuracy

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: DocumentEncoder,
        pooler: EntityPooler | None = None,
        masked: bool = False,
        hidden_dim: int = 256,
        dropout: float = 0.1,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, encoder, **kwargs)
        if masked and not encoder.markers:
            raise ConfigurationError("masked needs the encoder's marker_pairs, such as 50")
        self._masked = masked
        self.pooler = pooler or MeanPooler()
        self.metric = LabelAccuracy()
        self.scorer = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(encoder.get_output_dim(), hidden_dim),
            nn.GELU(),
            nn.Linear(hidden_dim, 1),
        )
        # The logit of a candidate that never occurs.
        self.absent = nn.Parameter(torch.tensor(-10.0))

    @overrides
    def logits(self, examples: Sequence[Any]) -> Sequence[Tensor]:
        """Shape: (candidates,)"""
        pieces = [self.encoder.to_pieces(question.document.word_texts()) for question in examples]
        candidates = [question.document.entity_ranges() for question in examples]
        if self._masked:
            candidates = list(map(self._mask, pieces, candidates))
        present = [list(filter(None, ranges)) for ranges in candidates]
        pooled = self.pool(self.pooler, pieces, present, list(map(self._query, examples)))
        return [
            self.absent.repeat(len(ranges)).masked_scatter(
                torch.tensor(list(map(bool, ranges)), device=vectors.device), self.scorer(vectors)
            )
            for ranges, vectors in zip(candidates, pooled, strict=True)
        ]

    @overrides
    def supervise(self, examples: Sequence[Any], logits: Any) -> Tensor:
        loss = self.zero_loss()
        for question, row in zip(examples, logits, strict=True):
            self.metric(str(int(row.argmax())), str(question.gold))
            loss = loss - row.log_softmax(0)[question.gold] / len(examples)
        return loss

    @overrides
    def answer(self, example: Any, logits: Tensor) -> Json:
        entities = example.document.entities
        candidates = [
            {"name": e.name, "score": score, "mentions": [_place(example, m) for m in e.mentions]}
            for e, score in zip(entities, logits.softmax(0).tolist(), strict=True)
        ]
        identity = {} if example.document.id is None else {"id": example.document.id}
        best = entities[int(logits.argmax())].name
        return identity | {"query": example.query, "answer": best, "candidates": candidates}

    def _query(self, question: Question) -> list[int]:
        relation, *subject = question.query.split() or [""]
        words = [*relation.replace("_", " ").split(), *subject]
        ids = list(chain.from_iterable(self.encoder.to_pieces(words)))
        if len(ids) > (limit := self.encoder.window - self.encoder.overlap - 4):
            raise InputError(
                f"{question.place}: query: has {len(ids)} word pieces, and the limit is {limit}"
            )
        return ids

    def _mask(self, pieces: WordPieces, candidates: EntityRanges) -> list[list[WordRange]]:
        """Changes `pieces`. Of mentions that overlap, only the longest remains."""
        placeholders = list(chain.from_iterable(self.encoder.markers))
        self.marker_order().shuffle(placeholders)
        mentions = [(words, index) for index, ranges in enumerate(candidates) for words in ranges]
        taken: set[int] = set()
        kept: list[list[WordRange]] = [[] for _ in candidates]
        for words, index in sorted(mentions, key=lambda pair: pair[0].start - pair[0].end):
            if taken.isdisjoint(range(*words)):
                taken.update(range(*words))
                hide_mention(pieces, words, placeholders[index % len(placeholders)])
                kept[index].append(words)
        return kept


def _place(question: Question, mention: Mention) -> Json:
    support = bisect_right(question.support_starts, mention.start) - 1
    start, end = (edge - question.support_starts[support] for edge in mention)
    text = question.document.text_of(mention)
    return {"support": support, "start": start, "end": end, "text": text}


@Predictor.register("wikihop")
class WikihopPredictor(TaskPredictor):
    model_class = CandidateScorer
