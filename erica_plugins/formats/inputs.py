"""Users' files for `predict` and `openie`, which also take records under any name."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from erica_plugins.errors import InputError
from erica_plugins.files import open_text
from erica_plugins.formats import suffixes
from erica_plugins.formats.conll2012 import BEGIN
from erica_plugins.formats.gap import is_gap_header
from erica_plugins.formats.records import peek_json
from erica_plugins.formats.sources import read_as
from erica_plugins.formats.spreadsheet import Columns

_CONLLU_WORD = re.compile(r"\d[^\t]*(\t[^\t]*){9}$")
_CORPUS_SUFFIXES = ("conll", ".conllu", ".jsonlines")
_PEEKED_CHARACTERS = 100_000


def read_inputs(path: str, columns: Columns | None = None) -> Iterator[tuple[str, Any]]:
    """Yields each record after its place, and raises an error at the first that is bad."""
    suffix = suffixes.suffix_of(path)
    if suffix in suffixes.TEXT and (not Path(path).is_file() or peek_json(iter(_start(path)))[0]):
        suffix = ""
    for place, record, problem in read_as(suffix, path, columns or Columns()):
        if problem:
            raise InputError(problem)
        is_empty_stream = not suffix and place == path and not record["text"].strip()
        if not is_empty_stream:
            yield place, record


def is_document_file(path: str) -> bool:
    """Whether it holds texts, as against JSON records or a corpus with its own words."""
    suffix = suffixes.suffix_of(path)
    if not Path(path).is_file() or suffix in suffixes.JSON or suffix.endswith(_CORPUS_SUFFIXES):
        return False
    if suffix in suffixes.PROSE | suffixes.MARKDOWN | suffixes.SAVE_AS.keys():
        return True
    lines = _start(path)
    first = next((x for x in lines if x.strip() and (BEGIN.match(x) or x[0] != "#")), "")
    is_corpus = BEGIN.match(first) or _CONLLU_WORD.match(first) or is_gap_header(first)
    return not (is_corpus or peek_json(iter([first]))[0])


def is_corpus_folder(path: str) -> bool:
    """Such a folder is left to the reader of its format, which skips its notes and licences."""
    return any(
        suffixes.suffix_of(file).endswith(_CORPUS_SUFFIXES) for file in Path(path).rglob("*")
    )


def _start(path: str) -> list[str]:
    with open_text(path, errors="replace") as file:
        return file.read(_PEEKED_CHARACTERS).splitlines(keepends=True)
