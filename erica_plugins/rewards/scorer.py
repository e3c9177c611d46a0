"""What the reward models share: a score for each triple, its loss, and the metrics."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.models.archival import load_archive
from allennlp.training.metrics import Auc, BooleanAccuracy, F1Measure
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.errors import InputError
from erica_plugins.rewards.examples import Example


class TripleScorer(Model):
    """`false_weight` is that of a false triple in the loss, where a true one has 1."""

    default_predictor = "reward"

    def __init__(self, vocab: Vocabulary, false_weight: float = 1.0, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self._false_weight = false_weight
        self._accuracy, self._f1, self._auc = BooleanAccuracy(), F1Measure(1), Auc()

    @overrides(check_signature=False)
    def forward(self, examples: list[Example]) -> dict[str, Tensor]:
        logits = self._logits(examples)
        output = {"score": logits.sigmoid()}
        if all(example.label is not None for example in examples):
            labels = logits.new_tensor([example.label for example in examples])
            weights = labels + self._false_weight * (1 - labels)
            output["loss"] = nn.functional.binary_cross_entropy_with_logits(logits, labels, weights)
            if not self.training:
                self._accuracy(logits > 0, labels.bool())
                self._f1(torch.stack([-logits, logits], dim=1).sigmoid(), labels.long())
                self._auc(logits, labels.long())
        return output

    @torch.no_grad()
    def score(self, examples: Sequence[Example]) -> list[float]:
        return self._logits(examples).sigmoid().tolist() if examples else []

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        if self.training or not reset:
            return {}
        scores = {"accuracy": self._accuracy.get_metric(reset), "auc": self._auc.get_metric(reset)}
        return {name: float(value) for name, value in (scores | self._f1.get_metric(reset)).items()}

    def _logits(self, examples: Sequence[Example]) -> Tensor:
        """Shape: (examples,)"""
        raise NotImplementedError


def load_scorer(archive: str) -> TripleScorer:
    model = load_archive(archive).model
    if not isinstance(model, TripleScorer):
        raise InputError(f"{archive}: holds a {type(model).__name__}, and not a reward model")
    return model.eval()
