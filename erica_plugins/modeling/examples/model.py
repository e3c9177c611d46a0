"""The shape of a task's model: logits for each example, then a loss or an answer."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.data import Instance, Vocabulary
from allennlp.training.metrics import Metric
from overrides import overrides
from torch import Tensor

from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.formats.checks import LabelSet
from erica_plugins.modeling.examples.example import LABELS, example_of
from erica_plugins.modeling.field import labels_of
from erica_plugins.modeling.model import DocumentModel
from erica_plugins.modeling.predictor import Json


class TaskModel(DocumentModel):
    """A model on the shared encoder, whose instances have one field, `examples`."""

    metric: Metric

    def __init__(self, vocab: Vocabulary, encoder: DocumentEncoder, **kwargs: Any) -> None:
        super().__init__(vocab, encoder, **kwargs)
        self.labels = labels_of(vocab, LABELS)
        self.label_set = LabelSet(self.labels, f"the {len(self.labels)} that the model has")

    def logits(self, examples: Sequence[Any]) -> Sequence[Tensor]:
        """One tensor for each example."""
        raise NotImplementedError

    def supervise(self, examples: Sequence[Any], logits: Any) -> Tensor:
        """Updates the metric, and returns the loss."""
        raise NotImplementedError

    def answer(self, example: Any, logits: Tensor) -> Json:
        raise NotImplementedError

    @overrides(check_signature=False)
    def forward(self, examples: list[Any]) -> dict[str, Any]:
        logits = self.logits(examples)
        output: dict[str, Any] = {}
        if all(example.gold is not None for example in examples):
            output["loss"] = self.supervise(examples, logits)
        if not self.training:
            output["predictions"] = list(map(self.answer, examples, logits))
        return output

    @torch.no_grad()
    def predict(self, examples: Sequence[Any]) -> list[Json]:
        """Threads may call this at the same time."""
        return list(map(self.answer, examples, self.logits(examples))) if examples else []

    @overrides(check_signature=False)
    def forward_on_instances(self, instances: list[Instance]) -> list[Json]:
        return self.predict([example_of(instance) for instance in instances])

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        # Scores are for a whole data set: AllenNLP asks after every batch, and resets at the end.
        return self.metric.get_metric(reset) if reset else {}

    def class_of(self, field: str, label: str) -> int:
        return self.vocab.get_token_index(self.label_set.spelling(field, label), LABELS)
