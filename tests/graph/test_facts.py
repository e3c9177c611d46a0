from dataclasses import replace

import pytest

from erica_plugins import merge
from erica_plugins.graph.dates import iso_date
from erica_plugins.graph.parts import Source
from tests.graph.documents import document, graph_of, news, triples


def test_a_fact_and_its_inverse_are_one_edge_with_every_source():
    report, *others = news()
    graph = merge([replace(report, pages=(1, 1, 2, 2, 2, 3)), *others])
    (fact,) = [fact for fact in graph.facts() if fact.relation in ("P355", "P749")]
    assert (fact.head.name, fact.name, fact.score) == ("Kelvar", "parent organization", 0.9)
    assert fact.sources == (
        Source("report.pdf", 2, 2, "Dalmark Freight Ltd and Kelvar and so on.", 0.9),
        Source("takeover.txt", 1, None, "Kelvar and Dalmark Freight and so on.", 0.8),
    )


def test_a_symmetric_fact_is_one_edge_and_other_relations_keep_their_direction():
    ends = "PER Ilsa Voss", "PER Henrik Salo"
    for relation, edges in (("P26", 1), ("admires", 2)):
        both = (f" > {relation} > ".join(pair) for pair in (ends, ends[::-1]))
        assert len(triples(graph_of(*both))) == edges


def test_child_is_turned_only_where_the_parent_is_known_as_father_or_mother():
    child = "PER Gregor Maln > P40 > PER Pia Maln"
    assert triples(graph_of(child)) == [("Gregor Maln", "P40", "Pia Maln")]
    (fact,) = graph_of(child, "PER Pia Maln > P22 > PER Gregor Maln").facts()
    assert (fact.relation, len(fact.sources)) == ("P22", 2)


def test_a_triple_with_no_evidence_or_score_keeps_its_document():
    labelled = document("a", "ORG Kelvar > P112 > PER Ilsa Voss", score=None)
    (fact,) = merge(
        replace(labelled, relations=(replace(labelled.relations[0], evidence=()),))
    ).facts()
    assert fact.sources == (Source("a", None, None, "", 1.0),)


def test_locations_that_follow_from_others_are_hidden_unless_asked_for():
    stated = [
        "LOC Bergen > P131 > LOC Vestland",
        "ORG Kelvar > P159 > LOC Bergen",
        "PER Ilsa Voss > P19 > LOC Bergen",
        "PER Ilsa Voss > P27 > LOC Norway",
        "PER Ilsa Voss > P551 > LOC Norway",
        "LOC Vestland > P17 > LOC Norway",
    ]
    implied = [
        "LOC Bergen > P17 > LOC Norway",
        "LOC Norway > P150 > LOC Vestland",
        "ORG Kelvar > P17 > LOC Norway",
        "ORG Kelvar > P159 > LOC Vestland",
        "PER Ilsa Voss > P19 > LOC Norway",
    ]
    graph = graph_of(stated + implied)
    assert sorted(triples(graph)) == sorted(triples(graph_of(stated)))
    assert sum(fact.implied for fact in graph.showing(implied=True).facts()) == len(implied)


def test_places_that_contain_each_other_do_not_hide_the_only_way_out():
    inside = [f"LOC {a} > P131 > LOC {b}" for a, b in (("Aa", "Bb"), ("Bb", "Aa"))]
    graph = graph_of([*inside, "LOC Aa > P131 > LOC Cc", "LOC Bb > P131 > LOC Cc"])
    assert [tail for *_, tail in triples(graph)].count("Cc") == 1


def test_entities_with_no_fact_are_left_out_unless_asked_for():
    graph = merge(news())
    everyone = {node.name for node in graph.showing(isolated=True).entities()}
    assert everyone - {node.name for node in graph.entities()} == {"Mara Quill"}


@pytest.mark.parametrize(
    ("value", "texts"),
    [
        ("1998", ["1998", "late 1998", "the spring of 1998"]),
        ("0987", ["987", "AD 987"]),
        ("1998-03", ["March 1998", "Mar. 1998", "March, 1998", "1998-03", "03/1998"]),
        (
            "1998-03-05",
            ["5 March 1998", "March 5th , 1998", "1998-03-05", "Thursday, 5 March 1998"],
        ),
        ("1998-03-25", ["25.03.1998", "3/25/1998", "the 25th of March 1998"]),
        ("1998-01-01", ["1 January 1998", "1/1/1998"]),
        (None, ["01/02/2024", "5 March", "Tuesday", "the 1990s", "1921–1987", "1998-99", "300 BC"]),
        (
            None,
            ["31 February 1998", "before 1998", "98", "19th century", "1998 years", "", "9" * 99],
        ),
    ],
)
def test_a_date_has_the_precision_of_its_text(value, texts):
    assert list(map(iso_date, texts)) == [value] * len(texts)
