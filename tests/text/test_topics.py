from hypothesis import given
from hypothesis import strategies as st

from erica_plugins.text.topics import topic_cuts


def test_a_cut_goes_where_the_names_change():
    sentences = [f"{name} ran a mill .".split() for name in ["Voss"] * 7 + ["Aske"] * 5]
    words = [word for sentence in sentences for word in sentence]
    assert topic_cuts(words, range(0, 60, 5), least=10, most=45) == [35]
    assert topic_cuts(words, range(0, 60, 5), least=10, most=60) == []


@given(st.sets(st.integers(1, 199)))
def test_cuts_are_sentence_starts_that_leave_no_short_part(starts):
    cuts = topic_cuts(["a"] * 200, sorted({0, *starts}), least=20, most=50)
    assert set(cuts) <= starts
    assert all(end - start >= 20 for start, end in zip([0, *cuts], [*cuts, 200], strict=True))
