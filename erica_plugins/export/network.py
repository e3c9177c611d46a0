"""Nodes and edges with their attributes, for GraphML and NetworkX."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from erica_plugins.document import Document
from erica_plugins.export.graph import citation, parts
from erica_plugins.graph.view import Graph

if TYPE_CHECKING:
    from networkx import MultiDiGraph

ATTRIBUTES: dict[str, dict[str, type]] = {
    "node": dict.fromkeys(["label", "name", "type", "kb_id"], str),
    "edge": {"label": str, "relation": str, "score": float}
    | dict.fromkeys(["document", "sentences", "evidence"], str),
}
MERGED_ATTRIBUTES: dict[str, dict[str, type]] = {
    "node": ATTRIBUTES["node"] | {"value": str, "names": str, "documents": int},
    "edge": ATTRIBUTES["edge"] | {"implied": bool, "documents": int, "sources": str},
}


class Element(NamedTuple):
    """A node has no `ends`. An attribute with no value is left out."""

    id: str
    ends: tuple[str, ...]
    attributes: dict[str, Any]


def document_elements(documents: Iterable[Document]) -> Iterator[Element]:
    for part in parts(documents):
        for node in part.new_nodes:
            values = node.name, node.name, node.type, node.id
            yield Element(node.key, (), _named(ATTRIBUTES["node"], *values))
        for index, edge in enumerate(part.edges):
            source = part.document, " ".join(map(str, edge.sentences)), edge.evidence
            attributes = _named(ATTRIBUTES["edge"], edge.name, edge.relation, edge.score, *source)
            yield Element(f"{part.key}-r{index}", (edge.head.key, edge.tail.key), attributes)


def graph_elements(graph: Graph) -> Iterator[Element]:
    for node in graph.entities():
        names = json.dumps(node.names, ensure_ascii=False)
        values = node.name, node.name, node.type, node.kb_id, node.value, names, node.documents
        yield Element(node.id, (), _named(MERGED_ATTRIBUTES["node"], *values))
    for fact in graph.facts():
        cited = citation(fact)
        best = cited.document, " ".join(map(str, cited.sentences)), cited.evidence
        rest = fact.implied, cited.documents, cited.sources
        attributes = _named(
            MERGED_ATTRIBUTES["edge"], fact.name, fact.relation, fact.score, *best, *rest
        )
        yield Element(fact.id, (fact.head.id, fact.tail.id), attributes)


def network_of(elements: Iterable[Element]) -> "MultiDiGraph":
    from networkx import MultiDiGraph

    network = MultiDiGraph()
    for id_, ends, attributes in elements:
        if ends:
            network.add_edge(*ends, key=id_, **attributes)
        else:
            network.add_node(id_, **attributes)
    return network


def _named(names: Iterable[str], *values: object) -> dict[str, Any]:
    pairs = zip(names, values, strict=True)
    return {name: value for name, value in pairs if value not in (None, "")}
