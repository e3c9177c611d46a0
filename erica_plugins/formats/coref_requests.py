"""What a record may ask of the coreference predictor: its own mentions, and a way to rewrite."""

from dataclasses import dataclass, fields, replace
from itertools import pairwise
from typing import Any

from erica_plugins.document import Document, Entity, Labelled, Mention, Span
from erica_plugins.errors import InputError, located
from erica_plugins.formats.checks import check_span, visible_mention
from erica_plugins.formats.coref_json import from_coref_json, has_own_words
from erica_plugins.formats.records import Record

REWRITES = ("all", "pronouns")


@dataclass(frozen=True, slots=True)
class Request(Document):
    rewrite: str | None = None


class _Mention(Record):
    start: int
    end: int
    text: str | None = None


class _Options(Record):
    rewrite: str | None = None
    mentions: list[_Mention] | None = None


def from_request(record: Any) -> Request:
    """Given mentions become entities whose grouping is unknown."""
    document, options = replace(from_coref_json(record), labelled=None), _Options.parse(record)
    if options.mentions is not None:
        document = _with_mentions(document, options.mentions, has_own_words(record))
    parts = {field.name: getattr(document, field.name) for field in fields(Document)}
    return Request(**parts, rewrite=checked_rewrite(options.rewrite))


def checked_rewrite(value: object) -> str | None:
    name = None if value is None else str(value).strip().lower()
    if name is not None and name not in REWRITES:
        raise InputError(f"rewrite: is {value!r}, and must be {' or '.join(map(repr, REWRITES))}")
    return name


def _with_mentions(document: Document, given: list[_Mention], keeps_words: bool) -> Document:
    mentions = []
    for index, mention in enumerate(given):
        mentions.append(_checked(f"mentions[{index}]", mention, document))
        if keeps_words and mentions[-1] != document.mention_at(document.word_range(mentions[-1])):
            raise InputError(f"mentions[{index}]: does not start and end with given words")
    entities = tuple(Entity(document.text_of(m), (m,)) for m in sorted(set(mentions)))
    document = _cut_at(document, {edge for mention in mentions for edge in mention})
    return replace(document, entities=entities, relations=None, labelled=Labelled(grouping=False))


def _checked(field: str, given: _Mention, document: Document) -> Mention:
    length = len(document.text)
    check_span(field, given.start, given.end, length, f"the text, which has {length} characters")
    span = Span(given.start, given.end)
    with located(field):
        if given.text not in (None, found := document.text_of(span)):
            raise InputError(f"is {given.text!r}, but the text at {tuple(span)} is {found!r}")
        start, end = document.word_range(span)
        if start >= end:
            raise InputError(f"the span {tuple(span)} holds no word")
    return visible_mention(field, document.text, span)


def _cut_at(document: Document, edges: set[int]) -> Document:
    pieces = [
        list(pairwise([start, *(i for i in range(start + 1, end) if i in edges), end]))
        for start, end in document.words
    ]
    speakers = document.speakers and tuple(
        speaker for speaker, own in zip(document.speakers, pieces, strict=True) for _ in own
    )
    words = tuple(Span(*piece) for own in pieces for piece in own)
    return replace(document, words=words, speakers=speakers)
