"""Span groups that outlast a change of tokens. spaCy's own keep their old token indexes."""

import struct
from collections.abc import Iterator
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup

# How spaCy saves a span: id, kb_id and label, then its tokens and its characters.
_SAVED_SPAN = struct.Struct(">QQQllll")


def spans_by_characters(group: SpanGroup) -> Iterator[tuple[int, Span]]:
    """Each span's first character, and the span over the tokens that now hold its characters.

    Only the saved form tells the characters: a `Span` works them out from its token indexes.
    """
    for saved in srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]:
        id_, kb_id, label, _, _, start, end = _SAVED_SPAN.unpack(saved)
        yield start, span_at(group.doc, start, end, label=label, kb_id=kb_id, span_id=id_)


def span_at(doc: Doc, start: int, end: int, **labels: Any) -> Span:
    return doc.char_span(start, end, alignment_mode="expand", **labels)


class AlignedGroup(SpanGroup):
    """Finds its spans again after tokens were merged or split."""

    def __init__(self, doc: Doc, **contents: Any) -> None:
        super().__init__(doc, **contents)
        self._num_tokens = len(doc)

    def __getitem__(self, index: int) -> Span:
        self._align()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Span]:
        return map(self.__getitem__, range(len(self)))

    def copy(self, doc: Doc | None = None) -> "AlignedGroup":
        plain = super().copy(doc)
        return AlignedGroup(plain.doc, name=plain.name, attrs=plain.attrs, spans=plain)

    def to_bytes(self) -> bytes:
        self._align()
        return super().to_bytes()

    def _align(self) -> None:
        if self._num_tokens != len(self.doc):
            self._num_tokens = len(self.doc)
            for index, (_, span) in enumerate(spans_by_characters(self)):
                self[index] = span
