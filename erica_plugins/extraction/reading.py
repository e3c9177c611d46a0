"""From what a user gives, in files or in Python, to documents for the models."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.export.choice import is_our_output
from erica_plugins.formats.documents import parse_document
from erica_plugins.formats.language import warn_unless_english
from erica_plugins.formats.sources import Columns, Source, files_in, read_sources
from erica_plugins.text.segmentation import from_text

logger = logging.getLogger(__name__)


def document_of(source: Source) -> Document:
    if source.problem:
        raise InputError(source.problem)
    with located(source.place):
        document = parse_document(source.record)
    is_nameless = document.id is None and document.title is None
    return replace(document, id=source.place) if is_nameless else document


def read_files(paths: Sequence[str], columns: Columns, skip_bad: bool) -> Iterator[Document]:
    for file in files_in(paths, is_output=is_our_output):
        for source in read_sources(file, columns=columns):
            try:
                yield document_of(source)
            except InputError as error:
                if not skip_bad:
                    raise
                logger.warning("%s", error)


def given_document(field: str, given: object) -> Document:
    if isinstance(given, Document):
        return given
    with located(field):
        if isinstance(given, os.PathLike):
            raise InputError("expected a string, got a path; the method `files` reads files")
        if not isinstance(given, str | Mapping):
            raise InputError(f"expected a string or a record, got {type(given).__name__}")
        document = from_text(given) if isinstance(given, str) else parse_document(dict(given))
    warn_unless_english(field, document.text)
    return document
