"""Answers a question to a graph: the facts around an entity, or the paths between two."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice, pairwise, takewhile
from typing import NamedTuple

from erica_plugins.errors import InputError
from erica_plugins.graph.database import Connection
from erica_plugins.graph.kinds import VALUE_LABELS
from erica_plugins.graph.lookup import find_entities, find_relations
from erica_plugins.knowledge.kb.database import GIVEN

MOST_PATHS = 100

_ALL = """
SELECT f.id FROM facts f JOIN entities h ON h.id = head JOIN entities t ON t.id = tail
WHERE ($1 OR NOT implied) AND ($2::VARCHAR[] = [] OR list_contains($2, relation))
ORDER BY h.name, h.id, f.name, t.name, f.id"""
_EDGES = f"""
SELECT f.id, head, tail, implied,
    [e[1] FOR e IN [(h.id, h.type), (t.id, t.type)] IF lower(e[2]) IN {VALUE_LABELS}]
FROM facts f JOIN entities h ON h.id = head JOIN entities t ON t.id = tail
WHERE (head IN {GIVEN} OR tail IN {GIVEN}) AND ($2::VARCHAR[] = [] OR list_contains($2, relation))
ORDER BY score DESC, f.id"""


class Question(NamedTuple):
    name: str | None
    relations: Sequence[str]
    hops: int | None
    to: str | None
    implied: bool


@dataclass
class Found:
    asked: list[str]
    facts: list[str] = field(default_factory=list)
    paths: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class _Edge(NamedTuple):
    id: str
    head: str
    tail: str
    implied: bool
    values: list[str]
    """Those of its ends that are dates or numbers."""


def answer(connection: Connection, question: Question) -> Found:
    if question.hops is not None and question.hops < 1:
        raise InputError(f"hops: expected 1 or more, got {question.hops}")
    if question.name is None:
        return _everywhere(connection, question)
    starts = find_entities(connection, question.name)
    if question.to is None:
        return _around(connection, question, starts)
    ends = [id_ for id_ in find_entities(connection, question.to) if id_ not in starts]
    if not ends:
        raise InputError(f"{question.name!r} and {question.to!r} name the same entity")
    return _between(connection, question, starts, ends)


def _everywhere(connection: Connection, question: Question) -> Found:
    if question.to is not None or question.hops is not None:
        raise InputError("hops and to need the name of an entity to start from")
    relations = find_relations(connection, question.relations)
    rows = connection.execute(_ALL, [question.implied, relations]).fetchall()
    return Found([], [id_ for (id_,) in rows])


def _around(connection: Connection, question: Question, starts: list[str]) -> Found:
    rings = islice(_rings(connection, question, starts), question.hops or 1)
    edges = [edge for ring in rings for edge in ring]
    found = Found(starts, [edge.id for edge in edges if question.implied or not edge.implied])
    if hidden := len(edges) - len(found.facts):
        found.notes.append(f"implied locations left out: {hidden}; --implied shows them")
    return found


def _between(
    connection: Connection, question: Question, starts: list[str], ends: list[str]
) -> Found:
    import networkx

    # Two nodes of our own stand for "any of the starts" and "any of the ends".
    graph = networkx.Graph([*((0, id_) for id_ in starts), *((id_, 1) for id_ in ends)])
    longest = question.hops
    for distance, ring in zip(count(1), _rings(connection, question, starts)):
        edges = [edge for edge in ring if question.implied or not edge.implied]
        for edge in edges:
            if set(edge.values) <= {*starts, *ends}:
                graph.add_edge(edge.head, edge.tail)
                graph[edge.head][edge.tail].setdefault("facts", []).append(edge.id)
        if longest is None and any(edge.head in ends or edge.tail in ends for edge in edges):
            longest = distance
        if distance == longest:
            break
    found = Found([*starts, *ends])
    if longest is None or not networkx.has_path(graph, 0, 1):
        return found
    paths = (path[1:-1] for path in networkx.shortest_simple_paths(graph, 0, 1))
    near = takewhile(lambda path: len(path) - 1 <= longest, paths)
    found.paths = list(islice(near, MOST_PATHS))
    if next(near, None):
        found.notes.append(f"there are more than these {MOST_PATHS} paths")
    steps = (graph.edges[step]["facts"] for path in found.paths for step in pairwise(path))
    found.facts = list(dict.fromkeys(fact for facts in steps for fact in facts))
    return found


def _rings(connection: Connection, question: Question, starts: list[str]) -> Iterator[list[_Edge]]:
    """The facts one step away, then two, in either direction, never on through a value."""
    relations = find_relations(connection, question.relations)
    reached, frontier = set(starts), set(starts)
    seen: set[str] = set()
    while frontier:
        rows = connection.execute(_EDGES, [json.dumps(sorted(frontier)), relations]).fetchall()
        ring = [_Edge(*row) for row in rows if row[0] not in seen]
        seen.update(edge.id for edge in ring)
        yield ring
        walked = [edge for edge in ring if question.implied or not edge.implied]
        frontier = {end for e in walked for end in (e.head, e.tail) if end not in e.values}
        frontier -= reached
        reached |= frontier
