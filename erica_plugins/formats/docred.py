"""DocRED's own format: tokenised sentences, a vertex set and labels."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from typing import Annotated

from pydantic import Field

from erica_plugins.document import Document, Entity, Relation, WordRange
from erica_plugins.errors import InputError, located, recoverable
from erica_plugins.formats.checks import check_index, check_indexes, check_span, visible_mention
from erica_plugins.formats.records import Record
from erica_plugins.text.segmentation import from_tokens


class DocredMention(Record):
    sent_id: int
    pos: Annotated[list[int], Field(min_length=2, max_length=2)]
    name: str | None = None
    type: str | None = None


class DocredLabel(Record):
    h: int
    t: int
    r: Annotated[str, Field(min_length=1)]
    evidence: list[int] = Field(default_factory=list)


class DocredRecord(Record):
    sents: list[list[str]]
    vertexSet: list[Annotated[list[DocredMention], Field(min_length=1)]] | None = None
    labels: list[DocredLabel] | None = None
    title: str | None = None
    id: object = None


def is_docred(record: object) -> bool:
    return isinstance(record, dict) and any(
        str(key).lower() in ("sents", "vertexset") for key in record
    )


def from_docred(record: object, relation_names: Mapping[str, str] | None = None) -> Document:
    parsed = DocredRecord.parse(record)
    with located("sents"):
        document = from_tokens(parsed.sents)
    entities = relations = None
    if parsed.vertexSet is not None:
        offsets = [0, *accumulate(map(len, parsed.sents))]
        entities = tuple(
            _entity(f"vertexSet[{index}]", vertex, document, offsets)
            for index, vertex in enumerate(parsed.vertexSet)
        )
    if parsed.labels is not None:
        if entities is None:
            raise InputError("vertexSet: is missing, and the labels need it")
        for index, label in enumerate(parsed.labels):
            check_indexes(f"labels[{index}].h", [label.h], len(entities), "entities")
            check_indexes(f"labels[{index}].t", [label.t], len(entities), "entities")
            check_indexes(
                f"labels[{index}].evidence", label.evidence, len(parsed.sents), "sentences"
            )
        names = relation_names or {}
        relations = tuple(
            Relation(label.h, label.t, label.r, names.get(label.r), evidence=tuple(label.evidence))
            for label in parsed.labels
        )
    return replace(
        document, entities=entities, relations=relations, title=parsed.title, id=parsed.id
    )


def _entity(
    field: str, vertex: list[DocredMention], document: Document, offsets: list[int]
) -> Entity:
    mentions = []
    names = []
    for index, given in enumerate(vertex):
        place = f"{field}[{index}]"
        with recoverable():
            check_index(f"{place}.sent_id", given.sent_id, len(document.sentences), "sentences")
            first = offsets[given.sent_id]
            length = offsets[given.sent_id + 1] - first
            start, end = given.pos
            whole = f"sentence {given.sent_id}, which has {length} words"
            check_span(f"{place}.pos", start, end, length, whole)
            span = document.mention_at(WordRange(first + start, first + end))
            mentions.append(visible_mention(f"{place}.pos", document.text, span))
            names.append(given.name or document.text_of(mentions[-1]))
    types = Counter(given.type for given in vertex if given.type)
    return Entity(
        name=next(iter(names), ""),
        mentions=tuple(dict.fromkeys(mentions)),
        type=max(types, key=types.__getitem__, default=None),
        aliases=tuple(dict.fromkeys(names)),
    )
