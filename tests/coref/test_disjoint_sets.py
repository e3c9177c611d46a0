from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

from erica_plugins.coref.disjoint_sets import DisjointSet


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12))))
def test_it_finds_the_sets_that_scipy_does(links):
    ours, theirs = DisjointSet(range(3)), hierarchy.DisjointSet(range(3))
    for sets in (ours, theirs):
        for one, other in links:
            sets.add(one)
            sets.add(other)
            sets.merge(one, other)
    assert sorted(map(sorted, ours.subsets())) == sorted(map(sorted, theirs.subsets()))
    assert all(ours[item] in own for own in ours.subsets() for item in own)
