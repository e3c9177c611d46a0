"""Knowledge bases as tables: Wikidata5M's tab-separated files, and a user's CSV of triples."""

import csv
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import IO

from erica_plugins.errors import InputError
from erica_plugins.files import StrPath, open_text
from erica_plugins.knowledge.kb.rows import EntityName, Kind, RelationName, Row, Triple

_HEADINGS = {
    "head": "head",
    "subject": "head",
    "relation": "relation",
    "predicate": "relation",
    "tail": "tail",
    "object": "tail",
}
_HEADER_WITHIN_LINES = 20


def read_tsv_triples(path: StrPath) -> Iterator[Triple]:
    """Lines of three ids. Ids hold no spaces, so spaces may stand for the tabs."""
    columns = [0, 1, 2]
    for number, line in _tsv_lines(path):
        cells = _tab_cells(line) if "\t" in line.strip() else line.split()
        if len(cells) != len(Triple._fields) or not all(cells):
            raise InputError(
                f"{path}: line {number}: expected head, relation and tail with tabs between "
                f"them, got {line.strip()[:80]!r}"
            )
        if header := _columns(cells):
            columns = header
        else:
            yield Triple(*(cells[column] for column in columns))


def read_tsv_names(path: StrPath, row: type[EntityName | RelationName]) -> Iterator[Row]:
    """Lines of an id, a label and any aliases."""
    for number, line in _tsv_lines(path):
        id_, *cells = _tab_cells(line)
        if not id_ or (not cells and "\t" not in line and re.search("[ ,;]", id_)):
            raise InputError(
                f"{path}: line {number}: expected an id, a label and any aliases with tabs "
                f"between them, got {line.strip()[:80]!r}"
            )
        for index, name in enumerate(filter(None, cells)):
            yield row(id_, Kind.ALIAS if index else Kind.LABEL, name)


def read_csv_triples(path: StrPath, preferred: Mapping[str, str] | None = None) -> Iterator[Row]:
    """Triples under a header. Each cell is a name, and its own id.

    `preferred` has the name that stands for an alias, by the alias in lower case.
    """
    names = preferred or {}
    with open_text(path) as file:
        header_line, delimiter, header = _find_header(path, file)
        columns = _columns(header)
        rows = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in rows:
                if any(cell.strip() for cell in cells):
                    head, relation, tail = _triple(cells, columns, len(header))
                    head, tail = (names.get(end.casefold(), end) for end in (head, tail))
                    triple = Triple(head, relation, tail)
                    yield triple
                    yield EntityName(triple.head, Kind.LABEL, triple.head)
                    yield RelationName(triple.relation, Kind.LABEL, triple.relation)
                    yield EntityName(triple.tail, Kind.LABEL, triple.tail)
        except (csv.Error, InputError) as error:
            raise InputError(f"{path}: line {header_line + rows.line_num}: {error}") from None


def _tsv_lines(path: StrPath) -> Iterator[tuple[int, str]]:
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if line.startswith('"'):
                raise InputError(
                    f"{path}: line {number}: the id is in quotes, and this format has no quoting; "
                    "save the file without them"
                )
            if not (line.isspace() or line.startswith("#")):
                yield number, line


def _tab_cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.rstrip().split("\t")]


def _columns(header: list[str]) -> list[int]:
    """Where head, relation and tail are. Empty unless `header` names each of them once."""
    fields = [_HEADINGS.get(cell.strip().lower()) for cell in header]
    if any(fields.count(field) != 1 for field in Triple._fields):
        return []
    return [fields.index(field) for field in Triple._fields]


def _find_header(path: StrPath, file: IO[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(file, _HEADER_WITHIN_LINES), 1):
        for delimiter in ",;\t|":
            start = line[: csv.field_size_limit()]
            header = next(csv.reader([start], delimiter=delimiter, skipinitialspace=True))
            if _columns(header):
                return number, delimiter, header
    raise InputError(
        f"{path}: needs a header row with one column each of head, relation and tail "
        f"(or subject, predicate and object) in its first {_HEADER_WITHIN_LINES} lines"
    )


def _triple(cells: list[str], columns: list[int], width: int) -> Triple:
    if any(cell.strip() for cell in cells[width:]):
        raise InputError(
            f"has {len(cells)} cells, and the header has {width}; "
            "put quotes around a name that holds the separator"
        )
    triple = Triple(*(" ".join(cells[c].split()) if c < len(cells) else "" for c in columns))
    for field, value in zip(Triple._fields, triple, strict=True):
        if not value:
            raise InputError(f"{field}: is empty")
    return triple
