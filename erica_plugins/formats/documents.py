"""Reads documents from records in DocRED's format or in our own, whichever each one is."""

from collections.abc import Iterator, Mapping

from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath
from erica_plugins.formats.checks import Spellings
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


def read_labelled_documents(
    path: StrPath, relation_names: Mapping[str, str] | None = None
) -> Iterator[tuple[str, Document]]:
    """As `read_documents`, for training or scoring: it refuses records without labels."""
    place = None
    types, relations = Spellings(), Spellings()
    for place, document in read_documents(path, relation_names):
        if document.relations is None:
            raise InputError(
                f"{place}: labels: is missing (in our own JSON, relations); "
                "give an empty list if the document has none"
            )
        for index, entity in enumerate(document.entities or ()):
            types.check(f"{place}: the type of entity {index}", entity.type or "")
        for index, relation in enumerate(document.relations):
            relations.check(f"{place}: the relation of label {index}", relation.relation)
        yield place, document
    if place is None:
        raise InputError(f"{path}: holds no documents")
