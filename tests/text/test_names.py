import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erica_plugins.document import Span
from erica_plugins.text.names import (
    best_name,
    can_be_one,
    compatible,
    conflict,
    group_mentions,
    group_names,
    is_form_of,
    is_proper_name,
    parse_name,
)
from erica_plugins.text.segmentation import from_text


def name(written):
    """A type may follow a colon."""
    return parse_name(*written.split(":"))


def groups(markup, prefer=None):
    """The groups of the names in braces."""
    text = re.sub("[{}]", "", markup)
    found = re.finditer(r"\{(.*?)\}", markup)
    spans = [Span(m.start() - 2 * i, m.end() - 2 * i - 2) for i, m in enumerate(found)]
    return group_mentions(from_text(text), spans, prefer=prefer)


@pytest.mark.parametrize(
    "spellings",
    [
        ("U.K.", "UK", "the U.K.'s", "U. K."),
        ("Zoë Lunde", "ZOE LUNDE", "Zoe\u0308 Lunde’s"),
        ("Kelvar & Sons Ltd.", "Kelvar and Sons, Limited"),
        ("St. Olav", "Saint Olav"),
        ("J.K. Lunde, Jr.", "J. K. Lunde Junior"),
    ],
)
def test_one_name_has_one_key(spellings):
    assert len({parse_name(spelling).key for spelling in spellings}) == 1


@pytest.mark.parametrize(
    ("full", "forms"),
    [
        ("Peter K. Lunde", "Peter Lunde, P. Lunde, Mr Lunde, Lunde, Peter, Prof. Peter Lunde"),
        ("William Aske Jr.:PER", "Bill Aske, Aske:PER, Sir William"),
        ("New York University", "NYU, N.Y.U., the University"),
        ("Dalmark Freight Ltd:ORG", "Dalmark Freight, Dalmark, DFL"),
        ("Bank of Orvale", "BOO:ORG, the Bank"),
        ("the United States", "U.S., USA, American"),
        ("Republic of Austria:LOC", "Austria"),
        ("Brazil:LOC", "Brazilian:MISC, BRAZIL"),
    ],
)
def test_forms(full, forms):
    assert [form for form in forms.split(", ") if not is_form_of(name(form), name(full))] == []
    assert can_be_one(map(name, [full, *forms.split(", ")]))


@pytest.mark.parametrize(
    "pair",
    [
        "Peter Lunde/Anna Lunde",
        "Paul Lunde/Paula Lunde",
        "Peter K. Lunde/Peter J. Lunde",
        "Mr Lunde/Mrs Lunde",
        "Mrs Lunde/Miss Lunde",
        "Mrs Lunde/Peter Lunde",
        "Mr Smith/Mr Jones",
        "Peter Lunde Jr./Peter Lunde Sr.",
        "Olav II/Olav III",
        "Dalmark Freight/Dalmark Bank",
        "Dalmark Ltd/Dalmark GmbH",
        "Dalmark Freight:ORG/Dalmark Freight Norway:ORG",
        "General Motors/Kelvar Motors",
        "York/New York",
        "Oslo/University of Oslo",
        "Kansas:LOC/Kansas City:LOC",
        "Orvale:LOC/Orvale Mills:ORG",
        "1987:TIME/May 1987:TIME",
    ],
)
def test_conflicts(pair):
    first, second = map(name, pair.split("/"))
    assert conflict(first, second) and conflict(second, first) and not can_be_one([first, second])


def test_parts_of_one_name_need_the_whole_to_join_them():
    peter, lunde, whole = map(name, ("Peter", "Lunde", "Peter Lunde"))
    assert not (compatible(peter, lunde) or conflict(peter, lunde) or can_be_one([peter, lunde]))
    assert can_be_one([peter, lunde, whole])


def test_an_alias_brings_its_own_forms():
    voss, quill, short, other = map(name, ("Ilsa Voss", "Ilsa Quill", "Quill", "Tobin Quill"))
    assert can_be_one([voss, quill, short], {(voss, quill)})
    assert not can_be_one([voss, quill, short, other], {(voss, quill)})


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("{Orvale Paper Mills} ({ORPAM}) grew. {ORPAM} hired.", [[0, 1, 2]]),
        ("{Kelvar}, formerly {Orvale Paper}, grew.", [[0, 1]]),
        ("{Ilsa Voss} (born {Ilsa Quill}) is also known as {Pia}.", [[0, 1], [2]]),
        ('{Ilsa Voss}, better known as "{Pia}", sang.', [[0, 1]]),
        ("{Ilsa} later called {Tobin}.", [[0], [1]]),
        ("{Oslo} ({Norway}) is cold.", [[0], [1]]),
        ("{Ilsa Voss}, formerly {Kelvar}'s head, left.", [[0], [1]]),
        ("{Peter Lunde} met {Anna Lunde}. {Lunde} left. {Mrs Lunde} sat.", [[0], [1, 3], [2]]),
        ("{Peter Lunde} sang. {Lunde} left. {Anna Lunde} came.", [[0, 1], [2]]),
        ("{Peter Lunde} raised {Peter Lunde Jr.} well.", [[0], [1]]),
        ("{Victoria Lunde} left. " + "It rained. " * 30 + "{Victoria} is warm.", [[0], [1]]),
    ],
)
def test_grouping(markup, expected):
    assert groups(markup) == expected


def test_a_preference_chooses_only_among_compatible_names():
    markup = "{Peter Lunde} met {Anna Lunde} and {Pia Maln}. {Lunde} and {Maln} left."
    chosen = groups(markup, lambda pairs: [-1 if full == 2 else full for _, full in pairs])
    assert chosen == [[0], [1, 3], [2], [4]]


PEOPLE = st.tuples(
    st.sampled_from(["", "", "Mr", "Mrs", "Dr"]),
    st.sampled_from(["", "Peter", "P.", "Pia", "Peter K.", "P. J.", "Peter Karl", "Karl"]),
    st.sampled_from(["Lunde", "Maln", "Lunde Jr.", "Lunde Sr."]),
).map(" ".join)


@given(st.lists(PEOPLE.map(parse_name), max_size=10))
def test_no_group_holds_a_conflict(names):
    found = group_names(names)
    assert sorted(index for group in found for index in group) == list(range(len(names)))
    assert not any(conflict(names[a], names[b]) for g in found for a, b in combinations(g, 2))


@pytest.mark.parametrize(
    ("spellings", "best"),
    [
        (["English", "English", "England"], "England"),
        (["Italy", "Repubblica Italiana", "Italian"], "Italy"),
        (["DOVER", "Dover"], "Dover"),
        (["U.S.", "U.S.", "the United States"], "United States"),
        (["Lunde", "Mr Lunde", "P. Lunde", "Peter Lunde's", "Lunde", "he"], "Peter Lunde"),
        (["President Ilsa Voss", "Ilsa Voss"], "Ilsa Voss"),
        ({"Dalmark": 9, "Dalmark Freight": 3, "Dalmark Freight Ltd": 1}, "Dalmark Freight"),
    ],
)
def test_best_name(spellings, best):
    assert best_name(spellings) == best


def test_proper_names():
    assert all(map(is_proper_name, ["the Bank of Orvale", "eKelvar", "US", "東京", "Apollo 11"]))
    assert not any(map(is_proper_name, ["She", "The firm", "1987", "Ilsa's tutor", "", "The"]))
