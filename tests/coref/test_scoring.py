import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from erica_plugins.coref.bootstrap import paired_bootstrap
from erica_plugins.coref.pairing import score_files
from erica_plugins.coref.scoring import count, scores
from erica_plugins.errors import InputError

KEY = Path("fixtures/coref/train.conll")


def test_an_example_worked_on_paper():
    # Overlaps: abc with ab (2), abc with cdx (1), de with cdx (1). f is alone on both sides.
    muc, b3, ceafe, mention = count(["abc", "de", "f"], ["ab", "cdx", "f"]).tolist()
    assert muc == [1, 3, 1, 3]
    assert b3 == pytest.approx([4 / 3 + 1 / 3 + 1 / 2 + 1, 6, 4 / 2 + 1 / 3 + 1 / 3 + 1, 6])
    assert ceafe == pytest.approx([4 / 5 + 2 / 5 + 1, 3] * 2)
    assert mention == [5, 6, 5, 6]


def test_singletons_can_be_dropped():
    assert (count(["abc", "f"], ["ab", "c"], singletons=False) == count(["abc"], ["ab"])).all()


def test_a_repeat_stays_in_its_first_cluster():
    assert (count(["ab"], ["aab", "b"]) == count(["ab"], ["ab"])).all()


def test_nothing_to_count_scores_zero():
    assert set(scores(count([], [])).values()) == {0}


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=20))
def test_the_sparse_alignment_is_the_best(pairs):
    key, response = (
        [c for n in range(6) if (c := {m for m, pair in enumerate(pairs) if pair[side] == n})]
        for side in (0, 1)
    )
    dense = np.array([[2 * len(k & r) / (len(k) + len(r)) for r in response] for k in key])
    best = dense[linear_sum_assignment(dense, maximize=True)].sum()
    assert count(key, response)[2, 0] == pytest.approx(best)


def assert_reference_counts(folder, expected):
    actual = score_files(folder / expected["key"], folder / expected["response"])
    for ours, theirs in {"muc": "muc", "b3": "bcub", "ceafe": "ceafe"}.items():
        for name in ("recall_num", "recall_den", "precision_num", "precision_den"):
            (value,) = (v for key, v in actual.items() if key.startswith(f"{ours}_{name}"))
            assert value == pytest.approx(expected[theirs][name], rel=1e-13), expected["response"]


def test_the_reference_scorers_cases(real_data):
    folder = real_data("coref_scorer_cases")
    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) == 36
    for expected in cases.values():
        assert_reference_counts(folder, expected)


def test_the_reference_scorer_on_wikicoref(real_data):
    folder = real_data("wikicoref")
    assert_reference_counts(folder, json.loads((folder / "expected.json").read_text()))


@pytest.fixture
def response(tmp_path):
    def write(text):
        (tmp_path / "response").write_text(text)
        return tmp_path / "response"

    return write


def test_documents_pair_by_name_in_any_order(allennlp, response):
    parts = [part + "#end document\n" for part in KEY.read_text().split("#end document\n")[:-1]]
    path = response("".join(reversed(parts)).replace("part 000", "part 0"))
    assert json.loads(allennlp("score", "coref", KEY, path))["conll_f1"] == 1
    dropped = json.loads(allennlp("score", "coref", KEY, path, "--singletons", "drop"))
    assert dropped["ceafe_recall_denominator"] == 7
    with pytest.raises(InputError, match=r"train\.conll: line 1 .*the response has no document"):
        score_files(KEY, response("".join(parts[1:])))
    with pytest.raises(InputError, match="has the same name as"):
        score_files(KEY, response("".join(parts + parts[:1])))


def test_different_words_are_an_error_with_file_and_line(allennlp, response):
    path = response(KEY.read_text().replace("founded", "sold"))
    message = r"response: line 4: has the word 'sold', where .*train\.conll: line 4 has 'founded'"
    with pytest.raises(SystemExit, match=message):
        allennlp("score", "coref", KEY, path)
    lines = KEY.read_text().splitlines(keepends=True)
    with pytest.raises(InputError, match=r"train\.conll: line 11: the document goes on"):
        score_files(KEY, response("".join(lines[:10] + lines[11:])))


def test_a_steady_gap_is_significant_and_a_mixed_one_is_not():
    good, poor = count(["abc"], ["abc"]), count(["abc"], ["ab"])
    steady = paired_bootstrap(np.array([poor] * 9), np.array([good] * 9), 999, 0)["muc_f1"]
    assert (steady["difference"], steady["p_value"]) == pytest.approx((1 / 3, 0.001))
    first, second = np.array([poor] * 5 + [good] * 4), np.array([good] * 5 + [poor] * 4)
    mixed = paired_bootstrap(first, second, 999, 0)["conll_f1"]
    assert mixed["low"] < 0 < mixed["difference"] < mixed["high"] and mixed["p_value"] > 0.5


def test_a_system_does_not_differ_from_itself(allennlp):
    result = json.loads(allennlp("compare", KEY, KEY, KEY, "--samples", 50))["b3_f1"]
    assert (result["difference"], result["p_value"]) == (0, 1)
