"""Raw text whose entities are given as in SemEval, `<e1>Ilsa</e1>`, or by offsets."""

import re
from dataclasses import replace

from erica_plugins.document import Document, Entity, Span
from erica_plugins.errors import InputError, located
from erica_plugins.formats.checks import visible_mention
from erica_plugins.formats.document_json import from_json
from erica_plugins.formats.records import Record
from erica_plugins.text.segmentation import from_text

_TAG = re.compile(r"<(/?)e(\d{1,9})>", re.IGNORECASE)


class _Tagged(Record):
    text: str
    id: object = None
    title: str | None = None


def from_marked_text(record: object) -> Document:
    """Our JSON with its `entities`, or else a `text` with tags."""
    if isinstance(record, dict) and any(str(key).lower() == "entities" for key in record):
        return from_json(record)
    parsed = _Tagged.parse(record)
    with located("text"):
        return replace(from_tagged(parsed.text), id=parsed.id, title=parsed.title)


def from_tagged(tagged: str) -> Document:
    """The text without its tags, and an entity for each tag, in the order of their numbers."""
    text = _TAG.sub("", tagged)
    starts: dict[int, int] = {}
    spans: dict[int, Span] = {}
    removed = 0
    for tag in _TAG.finditer(tagged):
        number, offset = int(tag[2]), tag.start() - removed
        removed += len(tag[0])
        if number in (spans if tag[1] else starts):
            raise InputError(f"the tag {tag[0]} occurs twice; is <e{number}> unclosed?")
        if not tag[1]:
            starts[number] = offset
        elif number in starts:
            spans[number] = Span(starts[number], offset)
        else:
            raise InputError(f"the tag {tag[0]} closes no <e{number}>")
    if unclosed := starts.keys() - spans.keys():
        raise InputError(f"the tag <e{min(unclosed)}> is unclosed")
    mentions = [visible_mention(f"<e{number}>", text, spans[number]) for number in sorted(spans)]
    document = from_text(text, [edge for mention in mentions for edge in mention])
    return replace(document, entities=tuple(Entity(text[slice(*m)], (m,)) for m in mentions))
