"""Ling and Weld's three scores for sets of types."""

from collections import Counter
from collections.abc import Set
from typing import Any

from allennlp.training.metrics import Metric
from overrides import overrides

from erica_plugins.modeling.examples.metric import CountingMetric
from erica_plugins.modeling.ratios import f1, ratio


@Metric.register("figer")
class TypingMetrics(CountingMetric):
    """Strict accuracy, loose macro F1 and loose micro F1."""

    @overrides(check_signature=False)
    def __call__(self, predicted: Set[str], gold: Set[str]) -> None:
        self.counts[len(predicted & gold), len(predicted), len(gold)] += 1

    @overrides
    def scores(self, counts: Counter[Any]) -> dict[str, float]:
        rows = list(counts.elements())
        correct, predicted, gold = (sum(row[column] for row in rows) for column in range(3))
        precision = ratio(sum(ratio(both, got) for both, got, _ in rows), len(rows))
        recall = ratio(sum(ratio(both, wanted) for both, _, wanted in rows), len(rows))
        return {
            "accuracy": ratio(sum(len(set(row)) == 1 for row in rows), len(rows)),
            "macro_f1": f1(precision, recall),
            "micro_f1": f1(ratio(correct, predicted), ratio(correct, gold)),
        }
