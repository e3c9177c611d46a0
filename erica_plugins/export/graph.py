"""Results as one graph, a document at a time. Entities with the same `id` are one node."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from erica_plugins.export.writer import Results


class Node(NamedTuple):
    key: str
    name: str
    type: str
    id: str
    """Its id in a knowledge base, or empty."""


class Edge(NamedTuple):
    head: Node
    tail: Node
    relation: str
    name: str
    score: float
    evidence: str
    sentences: list[int]


class Part(NamedTuple):
    """What one document adds to the graph."""

    key: str
    document: str
    new_nodes: list[Node]
    edges: list[Edge]


def parts(results: Results) -> Iterator[Part]:
    linked: set[str] = set()
    for number, result in enumerate(results):
        name = document_name(result)
        # The digest keeps apart the nodes of two runs that are loaded into one store.
        key = hashlib.sha256(json.dumps([number, name, result["text"]]).encode()).hexdigest()[:16]
        nodes, new_nodes = [], []
        for index, entity in enumerate(result["entities"]):
            id_ = entity.get("id") or ""
            nodes.append(Node(id_ or f"{key}-{index}", entity["name"], entity["type"] or "", id_))
            if id_ not in linked:
                new_nodes.append(nodes[-1])
            if id_:
                linked.add(id_)
        yield Part(key, name, new_nodes, [_edge(result, nodes, r) for r in result["relations"]])


def document_name(result: dict[str, Any]) -> str:
    return str(result.get("id", result.get("title", "")))


def _edge(result: dict[str, Any], nodes: list[Node], triple: dict[str, Any]) -> Edge:
    spans = (result["sentences"][index] for index in triple["evidence"])
    return Edge(
        nodes[triple["head"]],
        nodes[triple["tail"]],
        triple["relation"],
        triple.get("name", triple["relation"]),
        triple["score"],
        " ".join(result["text"][span["start"] : span["end"]] for span in spans),
        triple["evidence"],
    )
