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

# A document's row, then one for each of its entities, then one for each source in it.
_RESULTS = f"""{_SHOWN}, stated AS (
    SELECT document, (id, head, tail, relation, name, implied, s.score, sentence) AS source
    FROM shown JOIN sources s ON fact = id
), parts AS (
    SELECT id AS document, 0 AS part, (text, annotations) AS content FROM documents
    UNION ALL BY NAME
    SELECT document, 1 AS part, (number, id, name, value) AS node
    FROM members JOIN entities ON id = entity
    UNION ALL BY NAME SELECT *, 2 AS part FROM stated
)
SELECT position, content, node, source FROM parts JOIN documents ON id = document
WHERE $1 IS NULL OR document IN (SELECT document FROM stated)
ORDER BY position, part, node[1], source[8]"""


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
        documents = groupby(self._rows(_RESULTS), itemgetter(0))
        return (_result(rows) | asked for _, rows in documents)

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


def _result(rows: Iterator[Any]) -> Result:
    text, annotations = next(rows)[1]
    result = json.loads(annotations) | {"text": text, "merged": True}
    numbers: dict[str, int] = {}
    triples: dict[str, Result] = {}
    for *_, node, source in rows:
        if node:
            number, id_, name, value = node
            numbers.setdefault(id_, number)
            result["entities"][number] |= {"name": name, "id": id_}
            result["entities"][number] |= {"value": value} if value else {}
            continue
        fact, head, tail, relation, name, implied, score, sentence = source
        ends = {"head": numbers[head], "tail": numbers[tail], "relation": relation, "name": name}
        rest = {"score": score, "evidence": [], "fact": fact} | (
            {"implied": True} if implied else {}
        )
        triple = triples.setdefault(fact, ends | rest)
        triple["score"] = max(triple["score"], score)
        triple["evidence"] += [] if sentence is None else [sentence]
    in_order = sorted(triples.values(), key=itemgetter("head", "tail", "relation"))
    return result | {"relations": in_order}
