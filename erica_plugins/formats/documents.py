"""Reads documents from records in DocRED's format or in our own, whichever each one is."""

from collections.abc import Iterator, Mapping

from erica_plugins.document import Document
from erica_plugins.errors import InputError, located, recoverable
from erica_plugins.files import StrPath
from erica_plugins.formats.brat import is_brat, read_brat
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
    for place, record in read_brat(path) if is_brat(path) else read_records(path):
        with located(place):
            document = parse_document(record, relation_names)
        yield place, document


class LabelCheck:
    """Checks that each document of a file has labels, spelt as in the documents before it."""

    def __init__(self) -> None:
        self._types, self._relations = Spellings(), Spellings()

    def __call__(self, document: Document) -> None:
        for index, entity in enumerate(document.entities or ()):
            with recoverable():
                self._types.check(f"the type of entity {index}", entity.type or "")
        if document.relations is None:
            raise InputError(
                "labels: is missing (in our own JSON, relations); "
                "give an empty list if the document has none"
            )
        for index, relation in enumerate(document.relations):
            with recoverable():
                self._relations.check(f"the relation of label {index}", relation.relation)


def read_labelled_documents(
    path: StrPath, relation_names: Mapping[str, str] | None = None
) -> Iterator[tuple[str, Document]]:
    """As `read_documents`, for training or scoring: it refuses records without labels."""
    place = None
    check = LabelCheck()
    for place, document in read_documents(path, relation_names):
        with located(place):
            check(document)
        yield place, document
    if place is None:
        raise InputError(f"{path}: holds no documents")
