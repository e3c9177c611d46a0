"""GLUE's scores. Accuracy alone is `label_accuracy`."""

from collections import Counter
from math import isfinite, sqrt
from typing import Any

from allennlp.training.metrics import Metric, PearsonCorrelation, SpearmanCorrelation
from overrides import overrides
from torch import Tensor

from erica_plugins.modeling.examples.metric import LabelAccuracy
from erica_plugins.modeling.ratios import ratio


@Metric.register("glue_binary")
class BinaryMetrics(LabelAccuracy):
    """Accuracy, the F1 of the label 1, and Matthews' correlation."""

    @overrides
    def scores(self, counts: Counter[Any]) -> dict[str, float]:
        (neither, extra), (missed, both) = ([counts[gold, got] for got in "01"] for gold in "01")
        spread = sqrt((both + extra) * (both + missed) * (neither + extra) * (neither + missed))
        return super().scores(counts) | {
            "f1": ratio(2 * both, 2 * both + extra + missed),
            "matthews": ratio(both * neither - extra * missed, spread),
        }


@Metric.register("glue_correlations")
class Correlations(Metric):
    """AllenNLP's Pearson and Spearman correlations. Constant values give 0."""

    def __init__(self) -> None:
        self._parts: dict[str, Any] = {
            "pearson": PearsonCorrelation(),
            "spearman": SpearmanCorrelation(),
        }

    @overrides(check_signature=False)
    def __call__(self, predicted: Tensor, gold: Tensor) -> None:
        for metric in self._parts.values():
            metric(predicted, gold)

    @overrides
    def reset(self) -> None:
        for metric in self._parts.values():
            metric.reset()

    @overrides(check_signature=False)
    def get_metric(self, reset: bool = False) -> dict[str, float]:
        scores = {name: float(metric.get_metric(reset)) for name, metric in self._parts.items()}
        return {name: score if isfinite(score) else 0.0 for name, score in scores.items()}
