import json

import networkx
import pytest

from erica_plugins import merge
from erica_plugins.errors import InputError
from erica_plugins.export.choice import writers
from tests.graph.documents import graph_of, news, triples


@pytest.fixture(scope="module")
def graph():
    return merge(news())


def relations(answer):
    return sorted(fact.relation for fact in answer.facts())


def test_any_name_or_the_id_finds_an_entitys_facts(graph):
    (node,) = graph.query("Dalmark").asked
    for name in ("dalmark freight", "Dalmark Freight Ltd.", "Freight", node.id):
        assert relations(graph.query(name)) == ["P108", "P159", "P571", "P749"]
    assert relations(graph.query("zoe voss")) == relations(graph.query("Voss")) == ["P112"]
    assert relations(graph.query("1987-03")) == ["P571", "P571"]
    with pytest.raises(InputError, match="no entity named 'Kelvat'; did you mean 'Kelvar'"):
        graph.query("Kelvat")
    for name in ("", "%", "' OR 1=1 --"):
        with pytest.raises(InputError, match="no entity named"):
            graph.query(name)


def test_a_name_of_several_entities_gives_them_all_or_asks_for_more():
    firms = [f"ORG Dalmark {word} > P159 > LOC Oslo" for word in ("Bank", "Freight")]
    assert len(graph_of(*firms).query("Dalmark").asked) == 2
    with pytest.raises(InputError, match="fits 11 entities"):
        graph_of([f"ORG Dalmark Line{n} > P159 > LOC Oslo" for n in range(11)]).query("Dalmark")


def test_a_relation_is_named_in_either_direction(graph):
    for name in ("P749", "p355", "Subsidiary", "parent_organization", "parent"):
        assert relations(graph.query("Dalmark", relation=name)) == ["P749"]
    assert relations(graph.query(relation=["inception", "P112"])) == ["P112", "P571", "P571"]
    with pytest.raises(InputError, match=r"no relation 'emplyer'; it has 'employer'"):
        graph.query("Dalmark", relation="emplyer")


def test_hops_go_outwards_but_not_through_a_date(graph):
    assert [r for _, r, _ in triples(graph.query("Zoë Voss", hops=2))] == ["P112", "P749"]
    far = graph.query("Zoë Voss", hops=9)
    assert "Norway" in str(triples(far)) and "Halvik Bank" not in str(triples(far))
    assert far.notes == ("implied locations left out: 1; --implied shows them",)
    assert "P17" in relations(graph.showing(implied=True).query("Dalmark"))
    with pytest.raises(InputError, match="hops: expected 1 or more"):
        graph.query("Dalmark", hops=0)


def test_paths_are_the_shortest_or_all_within_the_hops():
    steps = ["Aa Bb", "Dd Bb", "Aa Cc", "Cc Dd", "Aa Ee", "Ee Ff", "Ff Dd", "Dd Gg", "Xx Yy"]
    graph = graph_of([f"ORG {step[:2]} > supplies > ORG {step[3:]}" for step in steps])
    lengths = {
        hops: [len(path) - 1 for path in graph.query("Aa", to="Dd", hops=hops).paths]
        for hops in (None, 1, 3)
    }
    assert lengths == {None: [2, 2], 1: [], 3: [2, 2, 3]}
    assert len(triples(graph.query("Aa", to="Dd"))) == 4
    assert triples(graph.query("Aa", to="Xx")) == []


def test_the_command_prints_facts_with_their_sentences(graph, allennlp):
    printed = allennlp("query", graph.path, "Zoë Voss", "--to", "Dalmark").splitlines()
    assert printed[0].startswith("Zoë Voss (PER, id e") and printed[0].endswith("also: Voss")
    assert printed[2:] == [
        "",
        "Path: Zoë Voss <--founded by-- Kelvar --parent organization--> Dalmark Freight Ltd",
        "",
        "Kelvar --founded by--> Zoë Voss (0.80)",
        "    [takeover.txt] Kelvar and Zoë Voss and Voss and so on.",
        "Kelvar --parent organization--> Dalmark Freight Ltd (0.90)",
        "    [report.pdf] Dalmark Freight Ltd and Kelvar and so on.",
        "    [takeover.txt] Kelvar and Dalmark Freight and so on.",
    ]
    assert allennlp("query", graph.path, "Mara Quill").endswith("No facts found.\n")
    (line,) = allennlp("query", graph.path, "Voss", "--format", "jsonl").splitlines()
    assert json.loads(line)["sources"][0]["document"] == "takeover.txt"


def test_the_command_writes_every_format_and_never_over_the_graph(graph, allennlp, tmp_path):
    for name in writers():
        allennlp("query", graph.path, "Kelvar", "--format", name, "--output-file", tmp_path / name)
    assert networkx.read_graphml(tmp_path / "graphml").number_of_edges() == 2
    assert allennlp("query", tmp_path / "duckdb").count("-->") == 2
    with pytest.raises(SystemExit, match="is the graph itself"):
        allennlp("query", graph.path, "Kelvar", "--format", "csv", "--output-file", graph.path)
    with pytest.raises(SystemExit, match="no such file"):
        allennlp("query", tmp_path / "absent.duckdb", "Kelvar")
