"""Documents as one graph, a document at a time. Entities with the same `id` are one node."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from erica_plugins.document import Document, Relation
from erica_plugins.formats import results
from erica_plugins.graph.parts import Fact, source_json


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


class Citation(NamedTuple):
    """A fact's sources, for formats whose values are flat."""

    document: str
    """The one with the best score."""
    sentences: list[int]
    evidence: str
    documents: int
    sources: str
    """All of them, as JSON."""


def parts(results: Iterable[Document | dict[str, Any]]) -> Iterator[Part]:
    linked: set[str] = set()
    for number, document in enumerate(map(_document, results)):
        name = document_name(document)
        # The digest keeps apart the nodes of two runs that are loaded into one store.
        key = hashlib.sha256(json.dumps([number, name, document.text]).encode()).hexdigest()[:16]
        nodes, new_nodes = [], []
        for index, entity in enumerate(document.entities or ()):
            id_ = entity.id or ""
            nodes.append(Node(id_ or f"{key}-{index}", entity.name, entity.type or "", id_))
            if id_ not in linked:
                new_nodes.append(nodes[-1])
            if id_:
                linked.add(id_)
        edges = [_edge(document, nodes, triple) for triple in document.relations or ()]
        yield Part(key, name, new_nodes, edges)


def document_name(result: Document | dict[str, Any]) -> str:
    return results.document_name(result)


def citation(fact: Fact) -> Citation:
    best = fact.sources[0].document
    cited = {
        s.sentence: s.text for s in fact.sources if s.document == best and s.sentence is not None
    }
    return Citation(
        best,
        sorted(cited),
        " ".join(cited[number] for number in sorted(cited)),
        len({source.document for source in fact.sources}),
        json.dumps(list(map(source_json, fact.sources)), ensure_ascii=False),
    )


def _document(result: Document | dict[str, Any]) -> Document:
    return result if isinstance(result, Document) else results.from_result(result)


def _edge(document: Document, nodes: list[Node], triple: Relation) -> Edge:
    return Edge(
        nodes[triple.head],
        nodes[triple.tail],
        triple.relation,
        triple.name or triple.relation,
        results.rounded(triple.score),
        " ".join(document.text_of(document.sentences[index]) for index in triple.evidence),
        list(triple.evidence),
    )
