"""Reads documents from records in DocRED's format or in our own, whichever each one is."""

from collections.abc import Iterator, Mapping

from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath
from erica_plugins.formats.docred import from_docred, is_docred
from erica_plugins.formats.document_json import from_json
from erica_plugins.formats.records import read_records


def parse_document(record: object, relation_names: Mapping[str, str] | None = None) -> Document:
    if isinstance(record, dict) and "speakers" in record:
        raise InputError("speakers: relation extraction does not use speakers; remove the key")
    return from_docred(record, relation_names) if is_docred(record) else from_json(record)


def read_documents(
    path: StrPath, relation_names: Mapping[str, str] | None = None
) -> Iterator[tuple[str, Document]]:
    """Yields each document of a file, after its place for messages."""
    for place, record in read_records(path):
        with located(place):
            document = parse_document(record, relation_names)
        yield place, document
