"""Results: annotated documents in our JSON, as `extract` writes them and keeps them on disk."""

from typing import Any

from erica_plugins.document import Document, Entity, Mention, Relation, Span
from erica_plugins.formats.document_json import to_json

Result = dict[str, Any]

_DECIMALS = 4


def rounded(score: float | None) -> float:
    """A label has no score, and counts as certain."""
    return 1.0 if score is None else round(score, _DECIMALS)


def to_result(document: Document, mark_references: bool = False) -> Result:
    """With `mark_references`, `from_result` can tell pronouns and descriptions from names."""
    result = to_json(document)
    for triple in result.setdefault("relations", []):
        triple["score"] = rounded(triple.get("score"))
    for entity, record in zip(
        document.entities or (), result.setdefault("entities", []), strict=True
    ):
        for mention, written in zip(entity.mentions, record["mentions"], strict=True):
            if mark_references and mention in entity.references:
                written["reference"] = True
    return result


def from_result(result: Result) -> Document:
    """It checks nothing and finds no `words`, unlike `from_json`, which reads users' records."""
    sentences = result["sentences"]
    return Document(
        result["text"],
        (),
        tuple(Span(sentence["start"], sentence["end"]) for sentence in sentences),
        tuple(map(_entity, result["entities"])),
        tuple(map(_relation, result["relations"])),
        result.get("id"),
        result.get("title"),
        pages=tuple(sentence["page"] for sentence in sentences if "page" in sentence) or None,
    )


def document_name(document: Document | Result) -> str:
    if isinstance(document, dict):
        return str(document.get("id", document.get("title", "")))
    return (document.title or "") if document.id is None else str(document.id)


def _entity(entity: dict[str, Any]) -> Entity:
    mentions = {Mention(m["start"], m["end"]): m for m in entity["mentions"]}
    scores = tuple(record.get("score") for record in mentions.values())
    return Entity(
        entity["name"],
        tuple(mentions),
        entity["type"],
        entity.get("id"),
        scores=scores if any(score is not None for score in scores) else (),
        references=frozenset(m for m, record in mentions.items() if record.get("reference")),
    )


def _relation(triple: dict[str, Any]) -> Relation:
    ends = triple["head"], triple["tail"], triple["relation"]
    return Relation(*ends, triple.get("name"), triple.get("score"), tuple(triple["evidence"]))
