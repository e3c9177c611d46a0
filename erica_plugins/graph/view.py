"""Reads a stored graph, or the part of it that answers a question."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, Self

from erica_plugins.document import Document
from erica_plugins.formats.results import Result, from_result
from erica_plugins.graph.database import opened, rows_of
from erica_plugins.graph.parts import Fact, Node, Source
from erica_plugins.graph.query import Question, answer

_NODE = "({0}.id, {0}.name, {0}.type, {0}.names, {0}.value, {0}.kb_id, {0}.documents)"
# $1 is a JSON list of the ids of facts, or NULL for the whole graph.
_SHOWN = """
WITH chosen AS (
    SELECT unnest(ids) AS id, generate_subscripts(ids, 1) AS rank
    FROM (SELECT from_json($1::VARCHAR, '["VARCHAR"]') AS ids)
), shown AS (
    FROM facts LEFT JOIN chosen USING (id)
    WHERE if($1 IS NULL, $2 OR NOT implied, rank IS NOT NULL)
)"""

_ENTITIES = f"""{_SHOWN}
SELECT {_NODE.format("e")} FROM entities e
WHERE $3 OR id IN (SELECT unnest([head, tail]) FROM shown) OR list_contains($4::VARCHAR[], id)
ORDER BY name, id"""

_FACTS = f"""{_SHOWN}
SELECT (f.id, {_NODE.format("h")}, f.relation, {_NODE.format("t")}, f.name, f.score, f.implied),
    d.name, s.sentence, n.page, coalesce(n.text, ''), s.score
FROM shown f
JOIN entities h ON h.id = f.head
JOIN entities t ON t.id = f.tail
JOIN sources s ON s.fact = f.id
JOIN documents d ON d.id = s.document
LEFT JOIN sentences n ON n.document = s.document AND n.number = s.sentence
ORDER BY f.rank, h.name, h.id, f.name, t.name, f.id, s.score DESC, d.name, d.id, s.sentence"""

_RESULTS = f"""{_SHOWN}, nodes AS (
    SELECT document, list((number, id, name, value)) AS nodes
    FROM members JOIN entities ON id = entity GROUP BY document
), stated AS (
    SELECT document, head, tail, relation, name, max(s.score) AS score,
        list_sort(list_distinct(list(sentence))) AS evidence, id, implied
    FROM shown JOIN sources s ON fact = id GROUP BY ALL
), edges AS (
    SELECT document, list((head, tail, relation, name, score, evidence, id, implied)) AS edges
    FROM stated GROUP BY document
)
SELECT text, annotations, nodes.nodes, edges.edges
FROM documents LEFT JOIN nodes ON nodes.document = id LEFT JOIN edges ON edges.document = id
WHERE $1 IS NULL OR edges.edges IS NOT NULL
ORDER BY position"""


@dataclass(frozen=True)
class Graph:
    """Each call reads the file, and leaves it closed."""

    path: Path
    implied: bool = False
    """Whether it shows the locations that only follow from other facts."""
    isolated: bool = False
    """Whether it shows the entities that have no fact."""
    owner: object = field(default=None, repr=False, compare=False)
    """Keeps a temporary file for as long as a graph reads it."""

    def showing(self, *, implied: bool = False, isolated: bool = False) -> Self:
        return replace(self, implied=implied, isolated=isolated)

    def entities(self) -> Iterator[Node]:
        asked = [node.id for node in self._asked()]
        return (_node(*node) for (node,) in self._rows(_ENTITIES, self.isolated, asked))

    def facts(self) -> Iterator[Fact]:
        for (id_, head, relation, tail, *rest), rows in groupby(self._rows(_FACTS), itemgetter(0)):
            name, score, implied = rest
            sources = tuple(Source(*row[1:]) for row in rows)
            yield Fact(id_, _node(*head), relation, _node(*tail), name, score, implied, sources)

    def documents(self) -> Iterator[Document]:
        """With the graph's ids and names for their entities, and its facts as their relations."""
        return map(from_result, self.results())

    def results(self) -> Iterator[Result]:
        """`documents` in our JSON, which also has each date's `value` and each triple's `fact`."""
        asked = {"asked": [node.id for node in self._asked()]} if self._asked() else {}
        return (_result(*row) | asked for row in self._rows(_RESULTS))

    def query(
        self,
        name: str | None = None,
        *,
        relation: str | Iterable[str] = (),
        hops: int | None = None,
        to: str | None = None,
    ) -> "Answer":
        """The facts within `hops` of an entity or, with `to`, on the paths between two.

        With no `name`, all facts, or all of a relation.
        """
        relations = (relation,) if isinstance(relation, str) else tuple(relation or ())
        with opened(self.path) as connection:
            found = answer(connection, Question(name, relations, hops, to, self.implied))
            query = f"SELECT {_NODE.format('e')} FROM entities e WHERE list_contains($1, id)"
            nodes = {row[0]: _node(*row) for (row,) in rows_of(connection, query, found.asked)}
        return Answer(
            self.path,
            self.implied,
            self.isolated and name is None,
            owner=self.owner,
            asked=tuple(map(nodes.__getitem__, found.asked)),
            fact_ids=tuple(found.facts),
            paths=tuple(map(tuple, found.paths)),
            notes=tuple(found.notes),
        )

    def _asked(self) -> Sequence[Node]:
        return ()

    def _chosen(self) -> str | None:
        return None

    def _rows(self, query: str, *parameters: object) -> Iterator[Any]:
        with opened(self.path) as connection:
            yield from rows_of(connection, query, self._chosen(), self.implied, *parameters)

    def _repr_html_(self) -> str:
        from erica_plugins.export.html import notebook_page

        return notebook_page(self.results())


@dataclass(frozen=True)
class Answer(Graph):
    """The part of a graph that a query found. Its facts come nearest first."""

    asked: tuple[Node, ...] = ()
    """The entities that the query's names stand for."""
    fact_ids: tuple[str, ...] = field(default=(), repr=False)
    paths: tuple[tuple[str, ...], ...] = ()
    """With `to`, the ids of the entities along each path."""
    notes: tuple[str, ...] = ()
    """What the answer leaves out."""

    def _asked(self) -> Sequence[Node]:
        return self.asked

    def _chosen(self) -> str | None:
        return json.dumps(self.fact_ids)


def _node(id_: str, name: str, type_: str | None, names: list[str], *rest: Any) -> Node:
    return Node(id_, name, type_, tuple(names), *rest)


def _result(text: str, annotations: str, nodes: list | None, edges: list | None) -> Result:
    result = json.loads(annotations) | {"text": text, "relations": [], "merged": True}
    numbers: dict[str, int] = {}
    for number, id_, name, value in sorted(nodes or ()):
        numbers.setdefault(id_, number)
        result["entities"][number] |= {"name": name, "id": id_}
        if value:
            result["entities"][number]["value"] = value
    for head, tail, relation, name, score, evidence, fact, implied in edges or ():
        triple = {"head": numbers[head], "tail": numbers[tail], "relation": relation, "name": name}
        triple |= {"score": score, "evidence": evidence, "fact": fact}
        result["relations"].append(triple | ({"implied": True} if implied else {}))
    result["relations"].sort(key=itemgetter("head", "tail", "relation"))
    return result
