"""FIGER's two forms: a token and a BIO tag on each line, or JSON records."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from more_itertools import split_at

from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.formats.records import Record
from erica_plugins.formats.sentence_json import entity_at
from erica_plugins.text.segmentation import from_tokens

_TAG = re.compile(r"O|([BI])-(.+)", re.IGNORECASE)
_TOKEN_AND_TAG = re.compile(r"([^\t]+)\t\s*(.+)|(\S+) +(.+)")


class TypedSentence(NamedTuple):
    document: Document
    """Each mention is an entity."""
    types: list[list[str]] | None


class _Mention(Record):
    start: int
    end: int
    labels: list[str] | None = None


class _Sentence(Record):
    tokens: list[str]
    mentions: list[_Mention]
    id: object = None


def is_figer(record: object) -> bool:
    return isinstance(record, dict) and any(str(key).lower() == "tokens" for key in record)


def from_figer(record: object) -> TypedSentence:
    parsed = _Sentence.parse(record)
    with located("tokens"):
        document = from_tokens([parsed.tokens])
    entities = tuple(
        entity_at(f"mentions[{index}]", document, mention.start, mention.end)
        for index, mention in enumerate(parsed.mentions)
    )
    types = [mention.labels for mention in parsed.mentions if mention.labels is not None]
    complete = len(types) == len(entities)
    document = replace(document, entities=entities, id=parsed.id)
    return TypedSentence(document, types if complete else None)


def parse_bio(path: str, lines: Iterator[str]) -> Iterator[tuple[str, TypedSentence]]:
    rows = ((number, line.strip(" \t\r\n")) for number, line in enumerate(lines, 1))
    for block in filter(None, split_at(rows, lambda row: not row[1])):
        place = f"{path}: the sentence at line {block[0][0]}"
        with located(path):
            record = _record(block)
        with located(place):
            sentence = from_figer(record)
        yield place, sentence


def _record(rows: Iterable[tuple[int, str]]) -> dict[str, object]:
    tokens: list[str] = []
    mentions: list[_Mention] = []
    for number, row in rows:
        cells = _TOKEN_AND_TAG.fullmatch(row)
        if not (cells and (tag := _TAG.fullmatch(cells[2] or cells[4]))):
            raise InputError(f"line {number}: expected a token, then O, B-TYPES or I-TYPES")
        if tag[1]:
            labels = sorted({label.strip() for label in tag[2].split(",")})
            if tag[1].upper() == "B":
                mentions.append(_Mention(start=len(tokens), end=len(tokens), labels=labels))
            if not mentions or (mentions[-1].end, mentions[-1].labels) != (len(tokens), labels):
                raise InputError(f"line {number}: tag: {tag[0]} follows no B- tag of these types")
            mentions[-1].end += 1
        tokens.append((cells[1] or cells[3]).strip(" "))
    return {"tokens": tokens, "mentions": mentions}
