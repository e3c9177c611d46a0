"""The plain data of a merged graph."""

from dataclasses import dataclass

from erica_plugins.formats.results import Result


@dataclass(frozen=True, slots=True)
class Node:
    """An entity of the graph, in however many documents."""

    id: str
    name: str
    type: str | None
    names: tuple[str, ...]
    """Every way in which the documents and the aliases file spell it."""
    value: str | None
    """A date in ISO 8601."""
    kb_id: str | None
    documents: int


@dataclass(frozen=True, slots=True)
class Source:
    """A sentence that supports a fact. `sentence` is `None` where the model cites none."""

    document: str
    sentence: int | None
    page: int | None
    text: str
    score: float


@dataclass(frozen=True, slots=True)
class Fact:
    """`score` is the best of its sources', which come best first."""

    id: str
    head: Node
    relation: str
    tail: Node
    name: str
    score: float
    implied: bool
    sources: tuple[Source, ...]


def node_json(node: Node) -> Result:
    always = {"id": node.id, "name": node.name, "type": node.type, "names": list(node.names)}
    return always | _present(value=node.value, kb_id=node.kb_id, documents=node.documents)


def source_json(source: Source) -> Result:
    return _present(
        document=source.document,
        sentence=source.sentence,
        page=source.page,
        text=source.text,
        score=source.score,
    )


def fact_json(fact: Fact) -> Result:
    head, tail = (
        {"id": node.id, "name": node.name, "type": node.type} | _present(value=node.value)
        for node in (fact.head, fact.tail)
    )
    return {
        "fact": fact.id,
        "head": head,
        "relation": fact.relation,
        "name": fact.name,
        "tail": tail,
        "score": fact.score,
        "implied": fact.implied,
        "sources": list(map(source_json, fact.sources)),
    }


def _present(**values: object) -> Result:
    return {key: value for key, value in values.items() if value is not None}
