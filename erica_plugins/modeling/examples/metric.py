"""Metrics that follow from counts, which processes can add up."""

from collections import Counter
from typing import Any

from allennlp.training.metrics import Metric
from overrides import overrides

from erica_plugins.modeling.ratios import ratio
from erica_plugins.parallel.distributed import from_all_processes


class CountingMetric(Metric):
    def __init__(self) -> None:
        self.counts: Counter[Any] = Counter()

    def scores(self, counts: Counter[Any]) -> dict[str, float]:
        raise NotImplementedError

    @overrides
    def reset(self) -> None:
        self.counts = Counter()

    @overrides(check_signature=False)
    def get_metric(self, reset: bool = False) -> dict[str, float]:
        total = sum(from_all_processes(self.counts), Counter[Any]())
        if reset:
            self.reset()
        return self.scores(total)


@Metric.register("label_accuracy")
class LabelAccuracy(CountingMetric):
    """Counts each pair of a gold and a predicted label. Subclasses score that table further."""

    @overrides(check_signature=False)
    def __call__(self, predicted: str, gold: str) -> None:
        self.counts[gold, predicted] += 1

    @overrides
    def scores(self, counts: Counter[Any]) -> dict[str, float]:
        correct = sum(count for (gold, predicted), count in counts.items() if gold == predicted)
        return {"accuracy": ratio(correct, counts.total())}
