from math import e, log

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from erica_plugins.document import Document, Relation, WordRange
from erica_plugins.encoding.pooling import LogSumExpPooler
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.formats.document_json import from_json
from erica_plugins.relations.evaluation.calibration import Calibration
from erica_plugins.relations.evaluation.metrics import RelationMetrics, TrainingFacts
from erica_plugins.relations.pairs.features import PairContext
from erica_plugins.relations.pairs.losses import AdaptiveThreshold
from erica_plugins.relations.pairs.nearby import nearby_pairs
from erica_plugins.relations.pairs.neighbourhoods import OFFSET_BUCKETS, neighbourhoods
from erica_plugins.relations.pairs.rules import RelationRules
from erica_plugins.text.segmentation import from_tokens
from tests.helpers import with_entities


def places(sentence_lengths, entities, max_distance=256):
    document = from_tokens([["a"] * length for length in sentence_lengths])
    count = len(document.words)
    vectors = DocumentVectors(torch.zeros(count, 4), torch.arange(count + 1))
    ranges = [[WordRange(*words) for words in own] for own in entities]
    pooled = torch.zeros(len(ranges), 4)
    return list(neighbourhoods(document, vectors, ranges, pooled, max_distance)), ranges


def test_log_sum_exp_pooling():
    vectors = DocumentVectors(torch.tensor([[0.0], [2], [3], [500]]), torch.arange(5))
    pooled = LogSumExpPooler()(vectors, [[WordRange(0, 2), WordRange(2, 3)], [WordRange(3, 4)]])
    assert pooled[:, 0].tolist() == pytest.approx([log(e + e**3), 500])


def test_the_adaptive_threshold_worked_on_paper():
    # Less the threshold class and the head start of 6, the logits are 1, 0 and -1.
    logits, loss = torch.tensor([[9.0, 8, 7, 2]]), AdaptiveThreshold()
    above, below = 2 * log(e + 1 + 1) - 1 - 0, log(1 / e + 1)
    assert float(loss(logits, torch.tensor([[True, True, False]]))) == pytest.approx(above + below)
    assert float(loss(logits, torch.zeros(1, 3))) == pytest.approx(log(e + 1 + 1 / e + 1))
    assert loss.scores(logits)[0].tolist() == pytest.approx(expit([1, 0, -1]))


def test_distances_are_between_the_closest_mentions():
    (place,), _ = places([4, 4, 4], [[(0, 1), (9, 11)], [(6, 7)], [(2, 3)]])
    middle = OFFSET_BUCKETS // 2
    assert (place.pair_offsets - middle).tolist() == [[0, -3, 2], [3, 0, -4], [-2, 4, 0]]
    assert place.sentence_gaps.tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    assert (place.word_offsets[0] - middle).tolist() == [0, 1, 2, 3, 4, -4, -3, -2, -1, 0, 0, 1]


@given(st.lists(st.lists(st.integers(0, 1998), min_size=1, max_size=3), max_size=8))
def test_each_nearby_pair_is_in_a_bounded_neighbourhood_with_both_its_entities(starts):
    found, ranges = places([20] * 100, [[(start, start + 2) for start in own] for own in starts])
    pairs = [[p.members[head], p.members[tail]] for p in found for head, tail in p.pairs.tolist()]
    assert sorted(map(list, set(map(tuple, pairs)))) == nearby_pairs(ranges, 256).tolist()
    for place in found:
        assert place.occurs_in.any(1).all() and place.word_offsets.shape[1] <= 900


def test_untrained_context_looks_between_the_two_entities():
    (place,), _ = places([30, 30], [[(5, 6)], [(9, 10)], [(50, 51)]])
    attention = PairContext(4)(place, torch.tensor([[0, 1]])).attention[0]
    assert attention.sum(1).tolist() == pytest.approx([1] * 4)
    assert 5 <= attention[-1].argmax() <= 9 and attention[-1, :30].sum() > 0.9


def test_rules_are_counted_saved_and_applied():
    def document(*triples):
        return Document("", (), (), relations=tuple(Relation(*triple) for triple in triples))

    whole = document((0, 1, "in"), (1, 2, "in"), (0, 2, "in"))
    inverse = document((0, 1, "has"), (1, 0, "of"))
    learned, rules = (RelationRules(["in", "has", "of"], 0.7, 3) for _ in range(2))
    learned.learn([whole] * 3 + [inverse] * 4 + [document((0, 1, "of"))] * 4)
    rules.load_state_dict(learned.state_dict())
    given = [
        Relation(5, 6, "in", None, 0.8, (0,)),
        Relation(6, 7, "in", None, 0.5, (2,)),
        Relation(1, 2, "has", None, 0.5, (1,)),
        Relation(3, 4, "of", None, 0.9),
    ]
    assert set(rules(given)) - set(given) == {
        Relation(5, 7, "in", None, 3 / 4 * 0.8 * 0.5, (0, 2)),
        Relation(2, 1, "of", None, 4 / 5 * 0.5, (1,)),
    }


def test_calibration_finds_the_true_chances():
    rng = np.random.default_rng(0)
    odds = rng.normal(0, 3, 20_000)
    calibration = Calibration()
    calibration.fit(expit(odds), rng.random(len(odds)) < expit(odds / 2 - 1))
    assert calibration(expit([0.0, 4.0])) == pytest.approx(expit([-1, 1]), abs=0.02)
    assert calibration(np.array(calibration.undo(0.8))) == pytest.approx(0.8)
    calibration.fit(np.array([0.2, 0.9]), np.array([1, 1]))
    assert calibration(np.array(0.3)) == pytest.approx(0.3)


def test_evidence_f1_worked_on_paper():
    def document(*triples):
        keys = ("head", "tail", "relation", "evidence")
        relations = [dict(zip(keys, triple, strict=True), score=0.9) for triple in triples]
        return from_json(with_entities("A ran. B ran. So.", "A", "B") | {"relations": relations})

    gold = document((0, 1, "x", [0, 1]), (0, 1, "y", [2]), (1, 0, "z", []))
    found = document((0, 1, "x", [1, 2]), (1, 0, "x", [0]), (1, 0, "z", [0]))
    metrics = RelationMetrics()
    metrics(gold, found, found, TrainingFacts())
    scores = metrics.get_metric()
    # 1 sentence is right, of 4 predicted and 3 gold. For the fact x alone, of 2 and 2.
    assert (scores["evidence_f1"], scores["evidence_f1_of_correct"]) == pytest.approx((2 / 7, 0.5))
