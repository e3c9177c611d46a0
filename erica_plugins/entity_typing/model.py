"""Gives each entity any number of types."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.predictors import Predictor
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.pooling import EntityPooler, MeanPooler
from erica_plugins.entity_typing.metrics import TypingMetrics
from erica_plugins.errors import located
from erica_plugins.formats.document_json import to_json
from erica_plugins.modeling.examples.model import TaskModel
from erica_plugins.modeling.examples.predictor import TaskPredictor
from erica_plugins.modeling.predictor import Json


@Model.register("entity_typing")
class EntityTyper(TaskModel):
    """A linear layer on the pooled entity. It gets the types over 0.5, and always the best."""

    default_predictor = "entity_typing"
    metric: TypingMetrics
    _PRIOR_LOGIT = -4.0

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: DocumentEncoder,
        pooler: EntityPooler | None = None,
        dropout: float = 0.1,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, encoder, **kwargs)
        if not self.labels:
            raise ConfigurationError("the training data holds no type to learn")
        self.pooler = pooler or MeanPooler()
        self.metric = TypingMetrics()
        self.dropout = nn.Dropout(dropout)
        self.classifier = nn.Linear(encoder.get_output_dim(), len(self.labels))
        nn.init.constant_(self.classifier.bias, self._PRIOR_LOGIT)

    @overrides
    def logits(self, examples: Sequence[Any]) -> Sequence[Tensor]:
        """Shape: (entities, types)"""
        pieces = [self.encoder.to_pieces(example.document.word_texts()) for example in examples]
        entities = [example.document.entity_ranges() for example in examples]
        pooled = self.pool(self.pooler, pieces, entities)
        return self.classifier(self.dropout(torch.cat(pooled))).split(list(map(len, pooled)))

    @overrides
    def supervise(self, examples: Sequence[Any], logits: Any) -> Tensor:
        rows, gold = torch.cat(logits), []
        for example in examples:
            with located(example.place):
                gold += example.types_in(self.label_set)
        for row, types in zip(rows.detach(), gold, strict=True):
            self.metric(set(self._types(row)), set(types))
        targets = rows.new_tensor([[label in types for label in self.labels] for types in gold])
        loss = nn.functional.binary_cross_entropy_with_logits(
            rows, targets.view_as(rows), reduction="sum"
        )
        return loss / len(gold) if gold else self.zero_loss()

    @overrides
    def answer(self, example: Any, logits: Tensor) -> Json:
        scores = [self._types(row) for row in logits]
        entities = zip(example.document.entities or (), scores, strict=True)
        typed = tuple(replace(entity, type=next(iter(types))) for entity, types in entities)
        output = to_json(replace(example.document, entities=typed))
        for entity, types in zip(output["entities"], scores, strict=True):
            entity.update(types=list(types), scores=list(types.values()))
        return output

    def _types(self, logits: Tensor) -> dict[str, float]:
        """With their scores, the best first."""
        scores, indexes = logits.sigmoid().topk(max(1, int((logits > 0).sum())))
        return dict(zip([self.labels[i] for i in indexes.tolist()], scores.tolist(), strict=True))


@Predictor.register("entity_typing")
class TypingPredictor(TaskPredictor):
    model_class = EntityTyper
