"""Our own JSON: the input and output of the predictors, and the format of users' labels."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Annotated, Any

from pydantic import Field

from erica_plugins.document import Document, Entity, Mention, Relation, Span
from erica_plugins.errors import InputError, located, recoverable
from erica_plugins.formats.checks import check_indexes, check_span, visible_mention
from erica_plugins.formats.labelled_json import LabelledRecord, labelled_json
from erica_plugins.formats.records import Record
from erica_plugins.text.segmentation import check_text, from_text


class _Span(Record):
    start: int
    end: int


class _Mention(_Span):
    text: str | None = None


class _Sentence(_Span):
    page: int | None = None


class _Entity(Record):
    mentions: Annotated[list[_Mention], Field(min_length=1)]
    references: list[_Mention] = Field(default_factory=list)
    name: str | None = None
    type: str | None = None
    id: str | None = None


class _Relation(Record):
    head: int
    tail: int
    relation: Annotated[str, Field(min_length=1)]
    name: str | None = None
    score: float | None = None
    evidence: list[int] = Field(default_factory=list)


class _Document(Record):
    text: str
    words: list[_Span] | None = None
    sentences: list[_Sentence] | None = None
    page_starts: list[int] | None = None
    entities: list[_Entity] | None = None
    relations: list[_Relation] | None = None
    labelled: LabelledRecord | None = None
    title: str | None = None
    id: object = None


def from_json(record: object) -> Document:
    parsed = _Document.parse(record)
    with located("text"):
        check_text(parsed.text)
    entities = None
    if parsed.entities is not None:
        entities = tuple(
            _entity(f"entities[{index}]", entity, parsed.text)
            for index, entity in enumerate(parsed.entities)
        )
    document = _segment(parsed, [m for entity in entities or () for m in entity.mentions])
    document = replace(
        document,
        entities=entities,
        id=parsed.id,
        title=parsed.title,
        pages=_pages(parsed, document),
        labelled=parsed.labelled.checked(len(entities or ())) if parsed.labelled else None,
    )
    if parsed.words is not None:
        _check_whole_words(document)
    if parsed.relations is None:
        return document
    if entities is None:
        raise InputError("entities: is missing, and the relations need it")
    for index, relation in enumerate(parsed.relations):
        field = f"relations[{index}]"
        check_indexes(f"{field}.head", [relation.head], len(entities), "entities")
        check_indexes(f"{field}.tail", [relation.tail], len(entities), "entities")
        check_indexes(f"{field}.evidence", relation.evidence, len(document.sentences), "sentences")
    relations = tuple(
        Relation(r.head, r.tail, r.relation, r.name, r.score, tuple(r.evidence))
        for r in parsed.relations
    )
    return replace(document, relations=relations)


def to_json(document: Document, with_words: bool = False) -> dict[str, Any]:
    """With `with_words`, the result is a training record, which reads back with no tokeniser."""
    entities, relations = document.entities, document.relations
    sentences = [sentence._asdict() for sentence in document.sentences]
    for sentence, page in zip(sentences, document.pages or (), strict=False):
        sentence["page"] = page
    return _present(
        id=document.id,
        title=document.title,
        text=document.text,
        words=[word._asdict() for word in document.words] if with_words else None,
        sentences=sentences,
        entities=None
        if entities is None
        else [_entity_json(e, document, with_words) for e in entities],
        relations=None if relations is None else [_relation_json(r) for r in relations],
        labelled=labelled_json(document.labelled) if with_words and document.labelled else None,
    )


def _entity(field: str, entity: _Entity, text: str) -> Entity:
    names = _mentions(f"{field}.mentions", entity.mentions, text)
    others = _mentions(f"{field}.references", entity.references, text)
    name = entity.name or (text[slice(*names[0])] if names else "")
    mentions = tuple(dict.fromkeys([*names, *others]))
    return Entity(name, mentions, entity.type, entity.id, references=frozenset(others) - {*names})


def _mentions(field: str, given: list[_Mention], text: str) -> list[Mention]:
    mentions = []
    for index, mention in enumerate(given):
        with recoverable():
            mentions.append(_mention(f"{field}[{index}]", mention, text))
    return mentions


def _mention(field: str, given: _Mention, text: str) -> Mention:
    whole = f"the text, which has {len(text)} characters"
    check_span(field, given.start, given.end, len(text), whole)
    found = text[given.start : given.end]
    if given.text not in (None, found):
        raise InputError(
            f"{field}.text: is {given.text!r}, but the text at ({given.start}, {given.end}) "
            f"is {found!r}; offsets count code points"
        )
    return visible_mention(field, text, Span(given.start, given.end))


def _segment(parsed: _Document, mentions: list[Mention]) -> Document:
    """Keeps the words and sentences that the record gives, and finds those that it does not."""
    words = _ordered_spans("words", parsed.words, parsed.text)
    sentences = _ordered_spans("sentences", parsed.sentences, parsed.text)
    if words is None or sentences is None:
        edges = [edge for span in (*mentions, *(sentences or ())) for edge in span]
        found = from_text(parsed.text, edges)
        words = found.words if words is None else words
        sentences = found.sentences if sentences is None else sentences
    document = Document(parsed.text, words, sentences)
    if parsed.sentences is not None:
        for word in words:
            index = document.sentence_index(word)
            if index < 0 or sentences[index].end < word.end:
                raise InputError(
                    f"sentences: none holds the word {document.text_of(word)!r} at {tuple(word)}"
                )
    return document


def _pages(parsed: _Document, document: Document) -> tuple[int, ...] | None:
    """From the offsets at which pages start, or else from the sentences' own `page`."""
    if (starts := parsed.page_starts) is not None:
        if starts != sorted(starts) or starts[:1] != [0] or starts[-1] > len(parsed.text):
            raise InputError("page_starts: expected offsets into the text, from 0 upwards")
        return tuple(bisect_right(starts, sentence.start) for sentence in document.sentences)
    given = [sentence.page for sentence in parsed.sentences or ()]
    pages = tuple(page for page in given if page is not None)
    if pages and None in given:
        raise InputError(f"sentences[{given.index(None)}].page: is missing, and others have one")
    return pages or None


def _ordered_spans(field: str, spans: Sequence[_Span] | None, text: str) -> tuple[Span, ...] | None:
    if spans is None:
        return None
    previous_end = 0
    for index, span in enumerate(spans):
        if not previous_end <= span.start <= span.end <= len(text):
            raise InputError(
                f"{field}[{index}]: the span ({span.start}, {span.end}) is reversed, overlaps "
                f"the one before, or is outside the text, which has {len(text)} characters"
            )
        previous_end = span.end
    return tuple(Span(span.start, span.end) for span in spans)


def _check_whole_words(document: Document) -> None:
    for index, entity in enumerate(document.entities or ()):
        for mention in entity.mentions:
            field = f"entities[{index}].mentions"
            words = document.word_range(mention)
            if words.start >= words.end or mention != visible_mention(
                field, document.text, document.mention_at(words)
            ):
                raise InputError(
                    f"{field}: the span {tuple(mention)} does not start and end with given words"
                )


def _entity_json(entity: Entity, document: Document, references_apart: bool) -> dict[str, Any]:
    mentions: list[dict[str, Any]] = []
    references: list[dict[str, Any]] = []
    for mention, score in zip_longest(entity.mentions, entity.scores):
        kind = references if references_apart and mention in entity.references else mentions
        kind.append(_present(**mention._asdict(), text=document.text_of(mention), score=score))
    rest = _present(references=references or None, id=entity.id)
    return {"name": entity.name, "type": entity.type, "mentions": mentions} | rest


def _relation_json(relation: Relation) -> dict[str, Any]:
    return _present(
        head=relation.head,
        tail=relation.tail,
        relation=relation.relation,
        name=relation.name,
        score=relation.score,
        evidence=list(relation.evidence),
    )


def _present(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}
