from itertools import combinations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from erica_plugins.coref.decoding import BestAntecedent, BestCluster, Choice
from erica_plugins.coref.features import pair_features
from erica_plugins.coref.mentions import best_uncrossed
from erica_plugins.coref.metrics import GapMetrics
from erica_plugins.coref.passages import Candidate, passages
from erica_plugins.document import WordRange
from erica_plugins.formats.clusters import with_clusters
from erica_plugins.formats.coref_files import read_listings
from erica_plugins.text.phrases import describe
from erica_plugins.text.segmentation import from_tokens


@given(st.lists(st.integers(0, 30), max_size=12), st.integers(1, 25))
def test_passages_hold_every_word_once(lengths, size):
    document = from_tokens([["w"] * length for length in lengths])
    parts = [passage.document for passage in passages(document, size)]
    assert tuple(word for part in parts for word in part.words) == document.words
    assert all(0 < len(part.words) <= size for part in parts)
    assert all(part.sentences[-1].end >= part.words[-1].end for part in parts)


def test_passages_end_with_sentences():
    assert [len(p.words) for p in passages(from_tokens([["w"] * 4] * 5), 13)] == [12, 8]


def test_pruning_keeps_the_best_spans_that_do_not_cross():
    spans = torch.tensor([[0, 2], [0, 3], [1, 2], [1, 4], [3, 4]])
    assert best_uncrossed(spans, torch.tensor([1.0, 5, 2, 4, 3]), 3) == [1, 2, 4]


def candidate(index, text, speaker=None):
    return Candidate(WordRange(index, index + 1), describe(text.split()), 0, 0, speaker)


def test_spelling_features():
    names = ["the Kelvar Map Company", "Mr. Voss", "it", "KMC", "Mrs. Voss", "it"]
    features = pair_features([candidate(*pair) for pair in enumerate(names)], 3, "cpu")
    same_text, same_pronoun, same_head, shared, _, _, acronym, _, other_gender = (
        f[:, :3] for f in features[:9]
    )
    assert not same_text.any()
    assert [f.nonzero().tolist() for f in (acronym, same_head, other_gender, same_pronoun)] == [
        [[0, 0]],
        [[1, 1]],
        [[1, 1]],
        [[2, 2]],
    ]
    assert shared[1, 1] == 0.5


def decoded(decode, *rows, singletons=False):
    """A row is a mention's text, then its antecedents, best first. "Ilsa:I" has a speaker."""
    candidates = [candidate(i, *reversed(row[0].split(":"))) for i, row in enumerate(rows)]
    choices = [
        Choice(own, 1.0, [(candidates[index], 1 - rank / 10) for rank, index in enumerate(row[1:])])
        for own, row in zip(candidates, rows, strict=True)
    ]
    return [[words.start for words in cluster] for cluster in decode(choices, singletons)]


@pytest.mark.parametrize("decode", [BestCluster(), BestAntecedent()])
def test_a_doubtful_pronoun_joins_one_person(decode):
    rows = ["Ilsa Voss"], ["Mara Quill"], ["she", 1, 0]
    assert decoded(decode, *rows) == [[1, 2]]
    assert decoded(decode, *rows, singletons=True) == [[0], [1, 2]]


def test_two_fair_antecedents_in_one_cluster_outweigh_one_good():
    rows = ["Ilsa"], ["she", 0], ["Mara"], ["her", 2, 1, 0]
    assert decoded(BestAntecedent(), *rows) == [[0, 1], [2, 3]]
    assert decoded(BestCluster(), *rows) == [[0, 1, 3]]
    assert decoded(BestCluster(link_threshold=2, mention_threshold=2), *rows, singletons=True) == []


def test_one_wrong_link_does_not_turn_a_person_into_another():
    rows = ["Ilsa"], ["Mara"], ["she", 1], ["Ilsa", 2], ["she", 3], ["Ilsa", 4]
    assert decoded(BestAntecedent(), *rows) == [[1, 2, 3, 4, 5]]
    assert decoded(BestCluster(), *rows) == [[0, 3, 4, 5], [1, 2]]


def test_names_that_mostly_refer_to_each_other_are_one():
    assert decoded(BestCluster(), ["Ilsa Voss"], ["Voss"], ["Voss", 1, 0]) == [[0, 1, 2]]


def test_each_speaker_has_an_i_of_their_own():
    rows = ["Ilsa:I"], ["Tobin:I", 0], ["Ilsa:my", 1], ["Tobin:me"]
    assert decoded(BestCluster(), *rows) == [[0, 2], [1, 3]]


def test_gap_f1_worked_on_paper():
    metric = GapMetrics()
    first, second = read_listings("fixtures/coref/gap.tsv")
    # "She" has both names, and one is right. "he" has none. Precision and recall are 1/2.
    cluster = [WordRange(1, 2), WordRange(3, 4), WordRange(5, 6)]
    metric(first.question, with_clusters(first.document, [cluster]))
    metric(second.question, with_clusters(second.document, []))
    expected = {"gap_f1": 1 / 2, "gap_feminine_f1": 2 / 3, "gap_masculine_f1": 0}
    assert metric.get_metric() == pytest.approx(expected)


@given(st.lists(st.floats(0, 1), min_size=15, max_size=15))
def test_no_kept_spans_cross(scores):
    spans = torch.tensor(list(combinations(range(6), 2)))
    kept = spans[best_uncrossed(spans, torch.tensor(scores), 15)].tolist()
    assert not any(a < c < b < d for a, b in kept for c, d in kept)
