"""The official scores of TACRED and SemEval. Wiki80's is `label_accuracy`."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from allennlp.training.metrics import Metric
from overrides import overrides

from erica_plugins.modeling.examples.metric import LabelAccuracy
from erica_plugins.modeling.ratios import f1, ratio
from erica_plugins.relations.sentence.labels import NO_RELATION, undirected


@Metric.register("tacred")
class TacredMetric(LabelAccuracy):
    """Micro precision, recall and F1, without `no_relation`."""

    @overrides
    def scores(self, counts: Counter[Any]) -> dict[str, float]:
        precision, recall = _precision_and_recall(counts, lambda label: label not in NO_RELATION)
        scores = {"precision": precision, "recall": recall, "f1": f1(precision, recall)}
        return super().scores(counts) | scores


@Metric.register("semeval")
class SemevalMetric(LabelAccuracy):
    """The mean F1 of the gold relations other than `Other`. A wrong direction is wrong."""

    @overrides
    def scores(self, counts: Counter[Any]) -> dict[str, float]:
        def score(relation: str) -> float:
            return f1(*_precision_and_recall(counts, lambda label: undirected(label) == relation))

        relations = sorted({undirected(gold) for gold, _ in counts} - NO_RELATION)
        macro = ratio(sum(map(score, relations)), len(relations))
        return super().scores(counts) | {"macro_f1": macro}


def _precision_and_recall(counts: Counter[Any], wanted: Callable[[str], bool]) -> tuple[float, ...]:
    correct = sum(n for (gold, got), n in counts.items() if gold == got and wanted(gold))
    predicted = sum(n for (_, got), n in counts.items() if wanted(got))
    return ratio(correct, predicted), ratio(correct, sum(counts[k] for k in counts if wanted(k[0])))
