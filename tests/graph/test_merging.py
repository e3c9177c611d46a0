import random

import pytest

from erica_plugins import merge, to_json
from erica_plugins.errors import InputError
from erica_plugins.formats.aliases import Aliases, read_aliases
from tests.graph.documents import document, graph_of, groups, news, triples


@pytest.mark.parametrize(
    ("expected", "documents"),
    [
        ("aaaa", ["ORG Dalmark Freight Ltd", "ORG Dalmark Freight", "ORG Dalmark", "ORG DALMARK"]),
        ("abcc", ["ORG Dalmark Freight", "ORG Dalmark Bank", "ORG Dalmark", "ORG Dalmark"]),
        ("aba", ["ORG Dalmark Freight", "LOC Dalmark", "ORG Dalmark"]),
        ("abb", ["ORG Dalmark Freight", "ORG Dalmark Ltd", "ORG Dalmark"]),
        ("ab", ["ORG Dalmark Freight", "ORG Dalmark Freight Norway"]),
        ("aba", ["ORG Kelvar Ltd", "ORG Kelvar GmbH", "ORG Kelvar Limited"]),
        ("ab", ["LOC Halvik", "LOC Halvik Bay"]),
        ("abcd", ["ORG the firm", "ORG the firm", "ORG The Company", "ORG The Company"]),
        ("ab", ["ORG KBC", "ORG KBC Radio"]),
        ("aa", ["ORG Brenmoor University", "LOC Brenmoor University"]),
        ("aaaab", [*["ORG Orvale Mills"] * 3, "LOC Orvale Mills", "drug Orvale Mills"]),
        ("aa", ["ORG Brenmoor Institute of Technology", "ORG BIT"]),
        ("aaa", ["LOC the U.K.", "LOC UK", "LOC United Kingdom"]),
        ("aa", ["ORG Orvale Business Machines/Big Green", "ORG Big Green"]),
        ("aaa", ["PER Peter Lunde", "PER Peter K. Lunde", "PER Dr. Peter Karl Lunde"]),
        ("abc", ["PER Peter K. Lunde", "PER Peter J. Lunde", "PER Peter Lunde"]),
        ("ab", ["PER Peter Lunde Jr.", "PER Peter Lunde Sr."]),
        ("abcd", ["PER Ilsa Voss/Voss", "PER Voss", "PER Voss", "PER Mr Voss"]),
        ("aab", ["PER Zoë Voss", "PER Zoe Voss", "PER Tor Voss"]),
        ("aa", ["PER Voss/Ilsa Voss", "PER Ilsa Voss"]),
        ("aaa", ["person Ilsa Voss", "PER Ilsa Voss", "? Ilsa Voss"]),
        ("aab", ["drug Velmarin", "drug velmarin", "ORG Velmarin"]),
        ("aabcd", ["TIME 3 May 1979", "TIME May 3, 1979", "TIME 1979", "TIME today", "TIME today"]),
    ],
)
def test_names_and_types_decide(expected, documents):
    assert groups(*documents) == expected


@pytest.mark.parametrize(
    ("expected", "name", "facts"),
    [
        ("aab", "PER Jon Berg", ["P569 > TIME 1950", "P569 > TIME 3 May 1950", "P569 > TIME 1982"]),
        ("ab", "PER Jon Berg", ["P569 > TIME 3 May 1950", "P569 > TIME 9 May 1950"]),
        ("ab", "PER Jon Berg", ["P19 > LOC Lima", "P19 > LOC Oslo"]),
        ("aa", "PER Jon Berg", ["P108 > ORG Kelvar", "P108 > ORG Orvale"]),
        ("aba", "LOC Halvik", ["P17 > LOC Norway", "P17 > LOC Canada", "P17 > LOC Norway"]),
        ("aa", "LOC Halvik", ["P17 > LOC Norway", "P17 > LOC Norwegian"]),
        ("ab", "LOC Halvik", ["P131 > LOC Ohio", "P131 > LOC Texas"]),
        ("aa", "ORG Kelvar", ["P159 > LOC Oslo", "P159 > LOC Lima"]),
    ],
)
def test_namesakes_are_parted_by_facts_that_cannot_both_hold(expected, name, facts):
    assert groups(*(f"{name} > {fact}" for fact in facts)) == expected


def test_a_place_and_the_place_around_it_do_not_conflict():
    born = "PER Jon Berg > P19 > LOC "
    assert groups(born + "Oslo", born + "Norway", "LOC Oslo > P17 > LOC Norway") == "aab"


def test_an_adjective_is_its_country_only_where_a_triple_makes_it_one():
    graph = graph_of(
        "PER Ilsa Voss > P27 > LOC Brazilian",
        "PER Jon Berg > P27 > LOC Brazil",
        "PER Tor Aske > P1412 > LOC Brazilian",
    )
    assert [tail for *_, tail in triples(graph)] == ["Brazil", "Brazil", "Brazilian"]


def test_an_unsure_fact_parts_nothing():
    documents = [
        document(y, f"PER Jon Berg > P569 > TIME {y}", score=0.5) for y in ("1950", "1982")
    ]
    assert len({fact.head.id for fact in merge(documents).facts()}) == 1


def test_a_shared_fact_decides_a_surname_or_a_namesake():
    works = " > P108 > ORG Kelvar"
    assert groups("PER Ilsa Voss" + works, "PER Tor Voss", "PER Voss" + works) == "aba"
    assert groups("PER Ilsa Voss" + works, "PER Tor Voss" + works, "PER Voss" + works) == "abc"
    assert groups("PER Ilsa Voss > P19 > LOC Oslo", "PER Voss > P19 > LOC Oslo") == "ab"
    assert groups("PER Jon K. Berg" + works, "PER Jon A. Berg", "PER Jon Berg" + works) == "aba"


def test_a_short_name_with_a_relation_to_the_long_one_is_another_entity():
    graph = graph_of("ORG Dalmark Credit > P749 > ORG Dalmark")
    assert triples(graph) == [("Dalmark Credit", "P749", "Dalmark")]


def test_ids_of_a_knowledge_base_join_and_part():
    documents = [
        document("a", "ORG Kelvar", ids={"Kelvar": "Q1"}),
        document("b", "ORG Orvale", ids={"Orvale": "Q1"}),
        document("c", "ORG Kelvar Ltd"),
        document("d", "LOC Halvik", ids={"Halvik": "Q2"}),
        document("e", "LOC Halvik", ids={"Halvik": "Q3"}),
    ]
    ids = [d.entities[0].id for d in merge(documents).documents()]
    assert ids == ["Q1", "Q1", "Q1", "Q2", "Q3"]


def test_aliases_join_and_part():
    names = ["ORG Dalmark Freight Ltd", "ORG Dalmark Freight", "ORG Dalmark", "MISC Blue Line"]
    assert groups(*names, aliases={"Dalmark Freight": ["blue line"]}) == "aaaa"
    assert groups(*names, aliases={"Dalmark": []}) == "aabc"
    assert groups(*names[:2], aliases={"Dalmark Freight Ltd": [], "Dalmark Freight": []}) == "ab"
    people = "PER Ilsa Voss", "PER Voss", "PER Tor Voss/Voss"
    assert groups(*people, aliases={"Ilsa Voss": "Voss"}) == "aab"
    graph = graph_of("ORG Kelvar > P749 > ORG DF", aliases={"Dalmark Freight": ["DF"]})
    assert triples(graph) == [("Kelvar", "P749", "Dalmark Freight")]


def test_aliases_that_fit_nothing_are_reported(caplog):
    assert groups("ORG Kelvar", "ORG Orvale", aliases={"Kelvar = Orvale": []}) == "ab"
    assert "no entity has any of the aliases" in caplog.text


def test_an_alias_with_a_type_leaves_other_types_alone(tmp_path):
    (path := tmp_path / "aliases.csv").write_text("name,type,alias\nKelvar,ORG,Halvik\n")
    assert groups("ORG Kelvar", "ORG Halvik", "LOC Halvik", aliases=path) == "aab"


@pytest.mark.parametrize(
    "content",
    [
        '"Kelvar, Ltd",Kelvar,KV\nZoë\n',
        "\ufeffKelvar, Ltd; Kelvar ;KV\r\n;;\r\nZoë;;\r\n",
        "# ours\nKelvar, Ltd\tKelvar\tKV\n\nZoë\n",
        'Our names\n\nNote,Alias,Name\nold,Kelvar,"Kelvar, Ltd"\n,KV,"Kelvar, Ltd"\n,,Zoë\n',
        'name,aliases\n"Kelvar, Ltd",Kelvar|KV\nZoë\n',
    ],
)
def test_an_aliases_file_as_people_save_it(content, tmp_path):
    (path := tmp_path / "aliases.csv").write_bytes(content.encode())
    assert read_aliases(path) == [Aliases(("Kelvar, Ltd", "Kelvar", "KV")), Aliases(("Zoë",))]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("Kelvar,KV\nOrvale,kv\n", "line 2: 'kv' is a name of 'Kelvar'"),
        (",KV\n", "line 1: name: is empty"),
        ('{"Kelvar": ["KV"]}', "looks like JSON"),
    ],
)
def test_a_bad_aliases_file_is_refused(content, problem, tmp_path):
    (path := tmp_path / "aliases.csv").write_text(content)
    with pytest.raises(InputError, match=f"aliases.csv: {problem}"):
        read_aliases(path)


def test_an_entity_keeps_its_id_when_other_names_of_it_arrive():
    def first_id(*documents):
        return next(graph_of(*documents).documents()).entities[0].id

    assert first_id("ORG Dalmark Freight") == first_id("ORG Dalmark Freight Ltd", "ORG Dalmark")
    assert first_id("PER Peter K. Lunde") == first_id("PER Peter Lunde", "PER Peter K. Lunde")


def test_any_order_and_any_split_into_runs_give_the_same_graph(tmp_path):
    chance = random.Random(0)
    names = ["ORG Dalmark", "ORG Dalmark Bank", "PER Voss", "PER Jon Berg", "PER Jon K. Berg"]
    names += ["PER Jon A. Berg", "LOC Oslo", "LOC Norway", "TIME 1950", "TIME 1982", "LOC Bergen"]
    relations = ["P17", "P19", "P26", "P108", "P131", "P150", "P569"]

    def statement():
        head, tail = chance.sample(names, 2)
        return f"{head} > {chance.choice(relations)} > {tail}"

    documents = news() + [document(str(n), statement(), statement()) for n in range(40)]
    whole = to_json(merge(documents).showing(implied=True, isolated=True))
    chance.shuffle(documents)
    for part in (documents[:9], documents[5:30], documents[30:]):
        graph = merge(part, tmp_path / "graph.duckdb")
    assert to_json(graph.showing(implied=True, isolated=True)) == whole
