from itertools import combinations
from math import log

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from hypothesis import given
from hypothesis import strategies as st

from erica_plugins.coref.aliases import same_names, with_namings
from erica_plugins.coref.confidence import Calibration
from erica_plugins.coref.decoding import BestAntecedent, BestCluster, Choice
from erica_plugins.coref.features import pair_features
from erica_plugins.coref.mentions import best_uncrossed
from erica_plugins.coref.metrics import GapMetrics
from erica_plugins.coref.passages import Candidate, passages
from erica_plugins.coref.spans import offered_spans
from erica_plugins.document import WordRange
from erica_plugins.formats.clusters import with_clusters
from erica_plugins.formats.coref_files import read_listings
from erica_plugins.text.first_names import word_genders
from erica_plugins.text.phrases import describe
from erica_plugins.text.segmentation import from_text, from_tokens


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
    texts = [row[0].split(":")[-1] for row in rows]
    document = from_tokens([[*text.split(), "left"] for text in texts])
    ranges = [
        WordRange(start, end - 1) for start, end in map(document.word_range, document.sentences)
    ]
    candidates = [
        candidate(0, *reversed(row[0].split(":")))._replace(words=words)
        for row, words in zip(rows, ranges, strict=True)
    ]
    choices = [
        Choice(own, 1.0, [(candidates[index], 1 - rank / 10) for rank, index in enumerate(row[1:])])
        for own, row in zip(candidates, rows, strict=True)
    ]
    clusters = decode(with_namings(document, choices), singletons)
    return [[ranges.index(words) for words in cluster] for cluster in clusters]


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


def test_thresholds_by_kind_and_the_bonus_of_names():
    rows = ["Mara"], ["a poet"], ["she", 1, 0], ["this", 1]
    assert decoded(BestCluster(), *rows) == [[1, 2, 3]]
    assert decoded(BestCluster(kind_thresholds={"this": 2}, name_bonus=1), *rows) == [[0, 2]]
    with pytest.raises(ConfigurationError, match="'VERB' is none of i, we"):
        BestCluster(kind_thresholds={"verb": 2})


def test_one_wrong_link_does_not_turn_a_person_into_another():
    rows = ["Ilsa"], ["Mara"], ["she", 1], ["Ilsa", 2], ["she", 3], ["Ilsa", 4]
    assert decoded(BestAntecedent(), *rows) == [[1, 2, 3, 4, 5]]
    assert decoded(BestCluster(), *rows) == [[0, 3, 4, 5], [1, 2]]


def test_a_name_joins_its_fuller_form():
    assert decoded(BestCluster(), ["Ilsa Voss"], ["Voss"], ["Voss", 1, 0]) == [[0, 1, 2]]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Mr Dell", "Mr Quill"),
        ("Mr Dell", "Mrs Dell"),
        ("Mara Dell", "Ilsa Dell"),
        ("Mara Dell", "Mara Quill"),
        ("the poet Mara Dell", "Kelvar"),
    ],
)
def test_different_names_stay_apart_whatever_the_links(first, second):
    rows = [first], [second, 0], [second, 0], [first, 2, 1]
    assert decoded(BestCluster(), *rows) == [[0, 3], [1, 2]]


def test_a_shared_surname_is_no_bridge():
    clusters = decoded(BestCluster(), ["Mara Dell"], ["Dell", 0], ["Ilsa Dell", 1])
    assert not any({0, 2} <= {*cluster} for cluster in clusters)


def test_the_keys_of_linked_names_join_only_if_one_is_a_form_of_the_other():
    full, short, other = (candidate(*pair) for pair in enumerate(["Mara Dell", "Dell", "Quill"]))
    names = same_names([(full, True, []), (short, True, [full]), (other, True, [short])])
    assert sorted(map(sorted, names.subsets())) == [["dell", "mara dell"], ["quill"]]


def test_scores_worked_on_paper():
    name, first, second = (candidate(*pair) for pair in enumerate(["Ilsa", "she", "her"]))
    cluster = [
        Choice(name, 1.0, []),
        Choice(first, 1.0, [(name, log(4))]),
        Choice(second, 1.0, [(first, log(2)), (name, 0.0)]),
    ]
    # "her" reaches the name directly with 1/4, and through "she" with 2/4 of 4/5.
    assert Calibration()(cluster) == pytest.approx((0.8, 0.8, 0.65))
    assert Calibration(pronoun=(1.0, -log(4)))(cluster)[1] == pytest.approx(0.5)
    assert Calibration()(cluster[:1]) == ()


def test_no_offered_span_crosses_a_sentence_or_a_list_line_or_ends_in_a_stop():
    (passage,) = passages(from_text('Ilsa left, "to Oslo." Staff (two):\n- Mara\n- Tobin'), 100)
    offered = {" ".join(passage.words[a:b]) for a, b in offered_spans(passage, 30, "cpu").tolist()}
    assert {"Oslo", "Ilsa left", "Staff ( two )", "Mara", "Tobin"} <= offered
    assert not any(text.endswith((".", ",", ":", '. "', "( two")) for text in offered)
    assert not any("-" in text or ("Oslo" in text and "Staff" in text) for text in offered)


def test_word_genders_follow_titles_and_first_names():
    words = "Mary Dylan met Mr Quill in town and Dylan thanked Quill and Kelvar".split()  # noqa: SIM905
    genders = {i: gender.name for i, gender in enumerate(word_genders(words)) if gender}
    assert genders == {0: "SHE", 1: "SHE", 3: "HE", 4: "HE", 8: "SHE", 10: "HE"}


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
