"""Each metric against an example worked on paper."""

import pytest
import torch

from erica_plugins.entity_typing.metrics import TypingMetrics
from erica_plugins.glue.metrics import BinaryMetrics, Correlations
from erica_plugins.modeling.examples.metric import LabelAccuracy
from erica_plugins.relations.sentence.metrics import SemevalMetric, TacredMetric


def scores(metric, gold_and_predicted):
    for gold, predicted in gold_and_predicted:
        metric(predicted, gold)
    return pytest.approx(metric.get_metric(reset=True))


def test_accuracy():
    metric = LabelAccuracy()
    assert scores(metric, ["aa", "ab", "bb", "cb"]) == {"accuracy": 0.5}
    assert metric.get_metric() == {"accuracy": 0}


def test_tacred_leaves_out_no_relation():
    no = "no_relation"
    pairs = ["aa", "ab", ("a", no), ("b", no), (no, "a"), (no, no), (no, no), (no, no)]
    # 1 right of 3 predicted and 4 gold.
    expected = {"accuracy": 4 / 8, "precision": 1 / 3, "recall": 1 / 4, "f1": 2 / 7}
    assert scores(TacredMetric(), pairs) == expected


def test_semeval_counts_direction_and_leaves_out_other():
    cause, effect, topic = "Cause-Effect(e1,e2)", "Cause-Effect(e2,e1)", "Message-Topic(e1,e2)"
    pairs = [
        (cause, cause),
        (effect, cause),
        (effect, effect),
        ("Other", cause),
        (topic, topic),
        (topic, "Other"),
        ("Other", "Other"),
    ]
    # Cause-Effect: P 2/4, R 2/3, F1 4/7. Message-Topic: P 1, R 1/2, F1 2/3.
    assert scores(SemevalMetric(), pairs) == {"accuracy": 4 / 7, "macro_f1": (4 / 7 + 2 / 3) / 2}


def test_figer():
    pairs = [(set("ab"), set("ab")), (set("ab"), set("a")), (set("c"), set("abc"))]
    # Macro: P (1 + 1 + 1/3) / 3 = 7/9, R (1 + 1/2 + 1) / 3 = 5/6. Micro: P 4/6, R 4/5.
    expected = {"accuracy": 1 / 3, "macro_f1": 70 / 87, "micro_f1": 8 / 11}
    assert scores(TypingMetrics(), pairs) == expected


def test_f1_and_matthews():
    pairs = ["11"] * 3 + ["10"] + ["01"] * 2 + ["00"] * 4
    matthews = (3 * 4 - 2 * 1) / (5 * 4 * 6 * 5) ** 0.5
    assert scores(BinaryMetrics(), pairs) == {"accuracy": 0.7, "f1": 6 / 9, "matthews": matthews}
    assert scores(BinaryMetrics(), ["11", "01"]) == {"accuracy": 0.5, "f1": 2 / 3, "matthews": 0}


@pytest.mark.filterwarnings("ignore:An input array is constant")
def test_pearson_and_spearman():
    gold, predicted = torch.tensor([1.0, 2, 3, 4]), torch.tensor([0.0, 2, 1, 5])
    # Deviations -1.5 -0.5 0.5 1.5 and -2 0 -1 3. Ranks differ by 0 1 1 0.
    expected = {"pearson": 7 / (5 * 14) ** 0.5, "spearman": 1 - 6 * 2 / (4 * 15)}
    batches = zip(gold.split(3), predicted.split(3), strict=True)
    assert scores(Correlations(), batches) == expected
    assert scores(Correlations(), [(gold, torch.ones(4))]) == {"pearson": 0, "spearman": 0}
