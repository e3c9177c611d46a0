import math

import pytest
import torch

from erica_plugins.modeling.antecedents import antecedent_loss, clusters_from_links
from erica_plugins.modeling.spans import SpanScorer, candidate_spans
from erica_plugins.text.segmentation import from_tokens


def test_spans_stay_in_a_sentence_and_under_the_width():
    spans = candidate_spans(from_tokens([["a", "b", "c"], ["d"]]), 2, torch.device("cpu"))
    assert spans.tolist() == [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3], [3, 4]]


def test_slices_change_no_span_score(monkeypatch):
    spans = candidate_spans(from_tokens([["a"] * 30]), 4, torch.device("cpu"))
    scorer, words = SpanScorer(6, 5, 4, 2), torch.randn(30, 6)
    whole = scorer(words, spans)
    monkeypatch.setattr(SpanScorer, "_SPANS_PER_SLICE", 7)
    torch.testing.assert_close(scorer(words, spans), whole)


def test_antecedent_loss_on_paper():
    # Odds of none : first : second are 1 : 2 : 5, both right; then 1 : 3 : 0, none right.
    scores = torch.tensor([[2.0, 5.0], [3.0, 0.0]]).log()
    gold = torch.tensor([[True, True], [False, False]])
    assert antecedent_loss(scores, gold) == pytest.approx(-math.log(7 / 8) - math.log(1 / 4))


def test_links_become_clusters():
    assert clusters_from_links([-1, -1, 0, 2, 1, -1]) == [[0, 2, 3], [1, 4], [5]]
