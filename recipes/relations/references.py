"""A resolver's pronouns and descriptions, as references of a record's own entities."""

import re
from collections.abc import Sequence

from erica_plugins.document import Entity, Mention
from erica_plugins.extraction.joining import with_references
from erica_plugins.formats.document_json import from_json, to_json
from recipes.relations.records import Json, offsets, overlap, spans_of
from recipes.relations.typed_text import Span

_DESCRIPTION = r"[Tt]he [a-z]+( [a-z]+)?"
_THING = rf"[Ii]t(s|self)?|{_DESCRIPTION}"
_AGREEING = {
    "PER": rf"[Hh](e|im|is|imself|er|ers|erself)|[Ss]he|{_DESCRIPTION}",
    "ORG": rf"[Tt]he(y|m|ir|mselves)|{_THING}",
    "LOC": _THING,
    "MISC": _THING,
}


def referenced(record: Json, clusters: Sequence[Sequence[Span]]) -> Json:
    """Keeps only references that agree with their entity's type, and that touch no name."""
    text = record["text"]
    found = [Entity("", tuple(Mention(*span) for span in cluster)) for cluster in clusters]
    joined = to_json(with_references(from_json(record), found))["entities"]
    names = [span for entity in record["entities"] for span in spans_of(entity["mentions"])]
    entities = []
    for entity, wider in zip(record["entities"], joined, strict=True):
        pattern = _AGREEING.get(entity["type"])
        kept = [
            span
            for span in spans_of(wider["mentions"])
            if pattern
            and re.fullmatch(pattern, text[slice(*span)])
            and not any(overlap(span, name) for name in names)
        ]
        entities.append(entity | {"references": offsets(kept)} if kept else entity)
    return record | {"entities": entities}
