"""Keeps relations in a spaCy `Doc`, where every way of saving and joining documents finds them.

Only `doc.spans` passes through all of `DocBin`, `Doc.from_docs` and `to_json`. So the relations
are JSON in the `kb_id` of one span, and their offsets count characters from that span's start.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from spacy.tokens import Doc, Span

from erica_plugins.extraction.spacy_spans import AlignedGroup, span_at, spans_by_characters

_KEY = "erica_relations"


class SpanRelation(dict[str, Any]):
    """`head` and `tail` are the mentions that name the entities.

    It has attributes, and unpacks, as a named tuple of spans does. Underneath it is a dict of
    their offsets, since `doc.to_json(underscore=["relations"])` takes only plain values.
    """

    head: Span
    relation: str
    tail: Span
    name: str | None
    score: float | None
    evidence: list[Span]

    _fields = ("head", "relation", "tail", "name", "score", "evidence")

    def __init__(
        self,
        head: Span,
        relation: str,
        tail: Span,
        name: str | None,
        score: float | None,
        evidence: list[Span],
    ) -> None:
        self.head, self.relation, self.tail = head, relation, tail
        self.name, self.score, self.evidence = name, score, evidence
        super().__init__(
            self._asdict(),
            head=_place(head) | {"label": head.label_, "id": head.id_},
            tail=_place(tail) | {"label": tail.label_, "id": tail.id_},
            evidence=list(map(_place, evidence)),
        )

    def __iter__(self) -> Iterator[Any]:
        return iter(self._asdict().values())

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(key) if isinstance(key, str) else tuple(self)[key]

    def _asdict(self) -> dict[str, Any]:
        return {field: getattr(self, field) for field in self._fields}

    def _replace(self, **changes: Any) -> "SpanRelation":
        return SpanRelation(**self._asdict() | changes)


class _KeyedRelation(SpanRelation):
    __iter__ = dict.__iter__


class _Relations(list[SpanRelation]):
    """spaCy's JSON library reads a list's items directly, and iterates over each for its keys."""

    def __iter__(self) -> Iterator[SpanRelation]:
        return (relation._replace() for relation in super().__iter__())

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return _Relations(found) if isinstance(index, slice) else found._replace()


def register_relations() -> None:
    """Adds `doc._.relations`. The component does it; call it to read saved documents with none."""
    Doc.set_extension("relations", getter=_relations, setter=_store, force=True)


def _store(doc: Doc, relations: Iterable[Mapping[str, Any]]) -> None:
    stored = [dict(relation.items()) for relation in relations]
    anchors = [Span(doc, 0, 1, label="relations", kb_id=json.dumps(stored))] if stored else []
    doc.spans[_KEY] = AlignedGroup(doc, name=_KEY, spans=anchors)


def _relations(doc: Doc) -> list[SpanRelation]:
    if _KEY not in doc.spans:
        return _relations_by_tokens(doc)
    return _Relations(
        _relation(doc, stored, shift)
        for shift, anchor in spans_by_characters(doc.spans[_KEY])
        for stored in json.loads(anchor.kb_id_)
    )


def _place(span: Span) -> dict[str, Any]:
    return {"start": span.start_char, "end": span.end_char}


def _relation(doc: Doc, stored: dict[str, Any], shift: int) -> SpanRelation:
    def span(start: int, end: int, label: str = "", id: str = "") -> Span:
        return span_at(doc, start + shift, end + shift, label=label, span_id=id)

    spans: dict[str, Any] = {end: span(**stored[end]) for end in ("head", "tail")}
    spans["evidence"] = [span(**sentence) for sentence in stored["evidence"]]
    return _KeyedRelation(**stored | spans)


def _relations_by_tokens(doc: Doc) -> list[SpanRelation]:
    """Version 0.1 saved token indexes in `user_data`."""

    def entity(start: int, end: int, label: str, number: str) -> Span:
        return Span(doc, start, end, label=label, span_id=number)

    return [
        SpanRelation(
            entity(*head), relation, entity(*tail), name, score, [doc[a:b] for a, b in shown]
        )
        for head, relation, tail, name, score, shown in doc.user_data.get(_KEY, ())
    ]
