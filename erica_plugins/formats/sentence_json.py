"""TACRED's and Wiki80's records: one tokenised sentence, two entities and their relation."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from erica_plugins.document import Document, Entity, Relation, WordRange
from erica_plugins.errors import located
from erica_plugins.formats.checks import check_span, visible_mention
from erica_plugins.formats.records import Record
from erica_plugins.text.segmentation import from_tokens

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


class _Sentence(Record):
    token: list[str]
    relation: Annotated[str, Field(min_length=1)] | None = None
    id: object = None


class _Tacred(_Sentence):
    subj_start: int
    subj_end: int
    obj_start: int
    obj_end: int
    subj_type: str | None = None
    obj_type: str | None = None


class _Argument(Record):
    pos: Annotated[list[int], Field(min_length=2, max_length=2)]
    type: str | None = None
    id: str | None = None


class _Wiki80(_Sentence):
    h: _Argument
    t: _Argument


def is_sentence(record: object) -> bool:
    return isinstance(record, dict) and any(str(key).lower() == "token" for key in record)


def from_sentence(record: object) -> Document:
    """Entity 0 is the head, and entity 1 the tail."""
    if isinstance(record, dict) and any(str(key).lower().startswith("subj_") for key in record):
        return _from_tacred(_Tacred.parse(record))
    parsed = _Wiki80.parse(record)
    return _document(parsed, parsed.token, {"h.pos": parsed.h, "t.pos": parsed.t})


def entity_at(field: str, document: Document, start: int, end: int) -> Entity:
    """The entity with one mention: the words from `start` to `end`, excluded."""
    count = len(document.words)
    check_span(field, start, end, count, f"the sentence, which has {count} words")
    mention = visible_mention(field, document.text, document.mention_at(WordRange(start, end)))
    return Entity(document.text_of(mention), (mention,))


def _from_tacred(parsed: _Tacred) -> Document:
    # TACRED's ends are included.
    subject = _Argument(pos=[parsed.subj_start, parsed.subj_end + 1], type=parsed.subj_type)
    other = _Argument(pos=[parsed.obj_start, parsed.obj_end + 1], type=parsed.obj_type)
    tokens = [_BRACKETS.get(token, token) for token in parsed.token]
    return _document(
        parsed, tokens, {"subj_start to subj_end + 1": subject, "obj_start to obj_end + 1": other}
    )


def _document(parsed: _Sentence, tokens: list[str], arguments: dict[str, _Argument]) -> Document:
    with located("token"):
        document = from_tokens([tokens])
    entities = tuple(
        replace(entity_at(field, document, *given.pos), type=given.type, id=given.id)
        for field, given in arguments.items()
    )
    relations = None if parsed.relation is None else (Relation(0, 1, parsed.relation),)
    return replace(document, entities=entities, relations=relations, id=parsed.id)
