"""Each export, read back by its format's library."""

import csv
import json

import networkx
import pytest
from rdflib import PROV, RDF, RDFS, Graph, Namespace

from tests.export.results import NAMES, hostile, linked, result

WD = Namespace("http://www.wikidata.org/entity/")
WDT = Namespace("http://www.wikidata.org/prop/direct/")
ERICA = Namespace("urn:erica:")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_json_lines(written):
    assert list(map(json.loads, written("jsonl", hostile()).read_text().splitlines())) == hostile()


def test_csv_keeps_the_source_and_defuses_formulas(written):
    first, _, last = rows(written("csv", linked()))
    assert first == {
        **{"head": "Kelvar", "relation": "P112", "tail": "Ilsa", "name": "founded by"},
        **{"head_type": "ORG", "tail_type": "", "head_id": "Q1", "tail_id": "", "score": "0.9"},
        **{"document": "a.txt", "sentences": "1", "evidence": "Ilsa founded Kelvar."},
    }
    assert last["document"] == "b"
    table = rows(written("csv", hostile()))
    for column in ("head", "relation", "head_type", "document"):
        assert [row[column] for row in table] == [f"'{NAMES[0]}", *NAMES[1:]]
    assert table[0]["evidence"].startswith("'=")


def test_turtle_uses_wikidatas_iris_and_describes_each_triple(written):
    graph = Graph().parse(written("turtle", linked()), format="turtle")
    (founder,) = graph.objects(WD.Q1, WDT.P112)
    (statement,) = graph.subjects(RDF.predicate, WDT.P112)
    assert str(graph.value(founder, RDFS.label)) == "Ilsa"
    assert graph.value(statement, RDF.object) == founder
    assert float(graph.value(statement, ERICA.score)) == 0.9
    assert str(graph.value(statement, ERICA.evidence)) == "Ilsa founded Kelvar."
    assert str(graph.value(graph.value(statement, PROV.wasDerivedFrom), RDFS.label)) == "a.txt"
    assert graph.value(WD.Q1, ERICA["relation:met"]) not in (None, founder)


def test_turtle_keeps_any_name(written):
    graph = Graph().parse(written("turtle", hostile()), format="turtle")
    for role in (RDF.subject, RDF.predicate, PROV.wasDerivedFrom):
        names = {str(graph.value(node, RDFS.label)) for node in graph.objects(None, role)}
        assert names == set(NAMES)


def test_graphml_merges_linked_entities_and_keeps_any_name(written):
    graph = networkx.read_graphml(written("graphml", linked()))
    assert (len(graph), graph.out_degree("Q1")) == (4, 3)
    assert {(e["score"], e["document"], e["evidence"]) for *_, e in graph.edges(data=True)} == {
        (0.9, "a.txt", "Ilsa founded Kelvar."),
        (0.4, "a.txt", "Kelvar is in Oslo."),
        (0.7, "b", "Kelvar met Ilsa."),
    }
    graph = networkx.read_graphml(written("graphml", hostile()))
    names = [(graph.nodes[h]["name"], e["relation"]) for h, _, e in graph.edges(data=True)]
    assert names == [(name, name) for name in NAMES]


def test_characters_that_xml_forbids_are_replaced(written):
    graph = networkx.read_graphml(written("graphml", [result("a\0b\x1bc", ["a\0b\x1bc"], [])]))
    assert [name for _, name in graph.nodes(data="name")] == ["a\ufffdb\ufffdc"]


def test_neo4j_files_have_each_node_once_and_exact_values(written):
    folder = written("neo4j", linked() + hostile())
    nodes, edges = rows(folder / "nodes.csv"), rows(folder / "relationships.csv")
    names = {node["key:ID"]: node["name"] for node in nodes}
    assert len(names) == len(nodes) == 4 + 2 * len(NAMES) and nodes[0][":LABEL"] == "Entity;ORG"
    assert [names[edge[":START_ID"]] for edge in edges] == ["Kelvar"] * 3 + NAMES
    assert (edges[0][":TYPE"], edges[0]["score:double"]) == ("FOUNDED_BY", "0.9")
    assert all(
        edge[":TYPE"].replace("_", "").isalnum() and edge[":END_ID"] in names for edge in edges
    )


@pytest.mark.parametrize("name", ["jsonl", "html", "neo4j"])
def test_a_failure_leaves_the_earlier_output(name, written, tmp_path):
    def failing():
        yield from hostile()
        raise OSError("full")

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    written(name, linked())
    before = contents()
    with pytest.raises(OSError, match="full"):
        written(name, failing())
    assert contents() == before
