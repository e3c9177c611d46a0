"""Each export of a merged graph, read back by its format's library."""

import json

import networkx
import pytest
from rdflib import PROV, RDF, RDFS, XSD, Graph

from erica_plugins import merge, open_graph, to_json, to_networkx, write
from erica_plugins.formats.results import from_result
from tests.export.results import NAMES, hostile
from tests.export.test_formats import ERICA, WDT, rows
from tests.graph.documents import document, news


@pytest.fixture(scope="module")
def graph():
    return merge(news())


def test_graphml_and_networkx_have_a_node_for_an_entity_and_an_edge_for_a_fact(graph, tmp_path):
    write(graph, path := tmp_path / "graph.graphml")
    read, built = networkx.read_graphml(path, force_multigraph=True), to_networkx(graph)
    assert (read.nodes, read.edges) == (built.nodes, built.edges)
    assert (len(read), read.number_of_edges()) == (8, 7)
    assert [value for _, value in read.nodes(data="value") if value] == ["1987-03"]
    (parent,) = [edge for *_, edge in read.edges(data=True) if edge["relation"] == "P749"]
    assert [s["document"] for s in json.loads(parent["sources"])] == ["report.pdf", "takeover.txt"]
    everything = to_networkx(graph.showing(implied=True, isolated=True))
    assert (len(everything), sum(i for *_, i in everything.edges(data="implied"))) == (9, 1)


def test_turtle_has_typed_dates_and_every_source(graph, tmp_path):
    dates = [f"ORG Kelvar > P571 > TIME {text}" for text in ("1998", "May 1998", "3 May 1998")]
    write(merge(document("a", *dates)), path := tmp_path / "graph.ttl")
    types = {literal.datatype for literal in Graph().parse(path).objects(None, WDT.P571)}
    assert types == {XSD.gYear, XSD.gYearMonth, XSD.date}
    write(graph, path)
    read = Graph().parse(path)
    (statement,) = read.subjects(RDF.predicate, WDT.P749)
    assert {
        (
            str(read.value(read.value(s, ERICA.document), RDFS.label)),
            float(read.value(s, ERICA.score)),
        )
        for s in read.objects(statement, ERICA.source)
    } == {("report.pdf", 0.9), ("takeover.txt", 0.8)}
    assert len(list(read.objects(statement, PROV.wasDerivedFrom))) == 2


def test_tables_have_a_row_for_each_fact(graph, tmp_path):
    write(graph.showing(isolated=True), tmp_path / "graph.csv")
    write(graph, tmp_path / "neo", format="neo4j")
    *facts, alone = rows(tmp_path / "graph.csv")
    edges, nodes = rows(tmp_path / "neo/relationships.csv"), rows(tmp_path / "neo/nodes.csv")
    assert (alone["head"], alone["relation"]) == ("Mara Quill", "")
    assert [(row["head_id"], row["tail_id"], row["sources"]) for row in facts] == [
        (edge[":START_ID"], edge[":END_ID"], edge["sources"]) for edge in edges
    ]
    assert {node["key:ID"] for node in nodes} == {node.id for node in graph.entities()}


def test_json_lines_are_the_documents_with_the_graphs_ids(graph, tmp_path):
    write(graph, path := tmp_path / "graph.jsonl")
    report, takeover, _ = map(json.loads, path.read_text().splitlines())
    assert report["entities"][0]["id"] == takeover["entities"][2]["id"]
    assert (
        len({r["fact"] for r in report["relations"]} & {r["fact"] for r in takeover["relations"]})
        == 1
    )


def test_a_graph_is_copied_whole(graph, tmp_path):
    write(graph, path := tmp_path / "copy.duckdb")
    assert to_json(open_graph(path).showing(implied=True)) == to_json(graph.showing(implied=True))


def test_names_stay_text(tmp_path):
    graph = merge(map(from_result, hostile()))
    expected = {" ".join(name.split()) for name in NAMES} | {"Kelvar"}
    for name in ("graph.ttl", "graph.graphml", "graph.csv"):
        write(graph, tmp_path / name)
    assert {
        n for _, n in networkx.read_graphml(tmp_path / "graph.graphml").nodes(data="name")
    } == expected
    assert expected <= set(
        map(str, Graph().parse(tmp_path / "graph.ttl").objects(None, RDFS.label))
    )
    assert not any(cell[:1] == "=" for row in rows(tmp_path / "graph.csv") for cell in row.values())
