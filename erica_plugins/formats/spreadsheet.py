"""CSV and TSV files with a document in each row."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from math import inf
from statistics import mode
from typing import NamedTuple

from more_itertools import first, peekable, side_effect

from erica_plugins.errors import InputError, located
from erica_plugins.text.segmentation import MAX_CHARACTERS

_SEPARATORS = ",;\t|"
_SAMPLE_LINES = 2000
_MOST_TITLE_ROWS = 20
_TEXT_NAMES = ("text", "body", "content", "article", "document")
_PROSE = re.compile(r"""(\S+\s+){2}.*[.!?]["'”’)]*$|(\S+\s+){20}|.*。""", re.DOTALL)


class Columns(NamedTuple):
    """The names of a table's columns, where the user gives them."""

    text: str | None = None
    id: str | None = None


class Row(NamedTuple):
    line: int
    cells: list[str]

    def filled(self) -> int:
        return sum(map(bool, self.cells))

    def has_prose(self) -> bool:
        return any(map(_is_prose, self.cells))


class _Table(NamedTuple):
    """One way to read the first lines of a file."""

    separator: str
    header: Row
    rows: list[Row]
    is_named: bool
    """Whether the header has the name that we look for."""

    def merit(self) -> tuple[float, ...]:
        width = len(self.header.cells)
        fitting = (sum(len(row.cells) == width for row in self.rows) + 1) / (len(self.rows) + 1)
        is_header = not self.header.has_prose()
        return is_header and width > 1 and fitting > 0.5, self.is_named, is_header, fitting, width


def read_table(
    path: str, lines: Iterator[str], columns: Columns
) -> Iterator[tuple[str, dict[str, str] | str]]:
    """Yields each row's place, and its record or else what is wrong with it."""
    csv.field_size_limit(max(csv.field_size_limit(), 10 * MAX_CHARACTERS))
    name = path.encode(errors="replace").decode()
    with located(path):
        sample = _sample(lines)
        table = _best_reading(sample, columns)
        width, fields = len(table.header.cells), _fields(table, columns)
        rows = _rows(chain(sample, lines), table.separator)
        # Rows count from the header, so that a title or an empty row changes no document's name.
        for number, (line, cells) in enumerate((r for r in rows if r.line > table.header.line), 1):
            place = f"{path}: line {line}"
            if any(cells[width:]) or len(cells) <= fields["text"]:
                advice = f"a cell with {table.separator!r} or a line break in it needs quotes"
                yield place, f"has {len(cells)} cells, and the header has {width}; {advice}"
            else:
                given = {field: cells[i] for field, i in fields.items() if any(cells[i : i + 1])}
                yield place, {"id": f"{name}: row {number}", "text": ""} | given


def _sample(lines: Iterator[str]) -> list[str]:
    sample, length = [], 0
    for line in islice(lines, _SAMPLE_LINES):
        sample.append(line)
        if (length := length + len(line)) > 2 * MAX_CHARACTERS:
            break
    return sample


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    waiting, start = peekable(lines), 1
    taken: list[str] = []
    while waiting:
        taken.clear()
        noted = side_effect(taken.append, waiting)
        try:
            cells = next(csv.reader(noted, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error as error:
            if separator != "\t":
                raise InputError(
                    f"line {start}: this row and the rest cannot be read ({error}); "
                    "quotes go around a whole cell, and are doubled inside it"
                ) from None
            # Spreadsheets quote a TSV's cells. To most other programs, a quote is only text.
            waiting.prepend(*taken[1:])
            del taken[1:]
            cells = taken[0].split(separator)
        if any(cells := [cell.strip() for cell in cells]):
            yield Row(start, cells)
        start += len(taken)


def _best_reading(sample: Sequence[str], columns: Columns) -> _Table:
    """`csv.Sniffer` is misled by the commas and quotes of prose, and by a title."""
    tables = filter(None, (_reading(sample, separator, columns) for separator in _SEPARATORS))
    if (table := max(tables, key=_Table.merit, default=None)) is None:
        raise InputError("is empty")
    if not table.is_named and table.header.has_prose():
        raise InputError(f"line {table.header.line}: expected a header that names the columns")
    if not table.rows:
        # A broken first row raises its own error.
        list(_rows(sample, table.separator))
        raise InputError("has no rows below its header")
    return table


def _reading(sample: Sequence[str], separator: str, columns: Columns) -> _Table | None:
    rows: list[Row] = []
    with suppress(InputError):  # The sample may end inside a cell.
        rows.extend(_rows(sample, separator))
    if not rows:
        return None
    usual = mode(row.filled() for row in rows[len(rows) // 2 :])
    # A title fills fewer cells than the rows. A data frame leaves its index without a name.
    wide = [row for row in rows if row.filled() + (not row.cells[0]) >= usual]
    # A row of data may have "article" in a cell, so the header must come before the first.
    data = first((row.line for row in wide if row.has_prose() and row is not rows[0]), inf)
    top = [row for row in rows[:_MOST_TITLE_ROWS] if row.line < data]
    names = set(_keys([columns.text]) if columns.text else _TEXT_NAMES)
    candidates = rows[:_MOST_TITLE_ROWS] if columns.text else top
    named = [row for row in candidates if names & set(_keys(row.cells))]
    named = [row for row in named if row in wide] or [row for row in named if row.filled() > 1]
    header = first(named or wide)
    if usual == 1 and not named and len(top) > 1 and top[-1].line > top[-2].line + 1:
        header = top[-1]  # In a single column, only an empty row sets a title apart.
    return _Table(separator, header, [row for row in rows if row.line > header.line], bool(named))


def _fields(table: _Table, columns: Columns) -> dict[str, int]:
    """The column of each key of a record."""
    header = table.header.cells
    fields = {"text": _text_column(table, columns.text)}
    for field, wanted in (("id", columns.id), ("title", None)):
        if wanted is not None or _keys(header).count(field) == 1:
            fields[field] = _column(header, wanted or field)
    return fields


def _text_column(table: _Table, wanted: str | None) -> int:
    header = table.header.cells
    if wanted is not None or "text" in _keys(header):
        return _column(header, wanted or "text")
    found = [index for index in range(len(header)) if _holds_prose(table.rows, index)]
    found = found or [index for index, key in enumerate(_keys(header)) if key in _TEXT_NAMES]
    if len(found) == 1 or len(header) == 1:
        return first(found, 0)
    names = _listed([header[index] for index in found] or header)
    reason = f"each of {names} could hold the text" if found else f"none of {names} holds sentences"
    raise InputError(f"the text column is ambiguous: {reason}; name one with --text-column")


def _holds_prose(rows: Sequence[Row], index: int) -> bool:
    cells = [cell for row in rows for cell in row.cells[index : index + 1] if cell]
    return bool(cells) and 2 * sum(map(_is_prose, cells)) >= len(cells)


def _is_prose(cell: str) -> bool:
    return bool(_PROSE.match(cell))


def _column(header: list[str], name: str) -> int:
    found = [index for index, cell in enumerate(header) if cell == name]
    found = found or [index for index, key in enumerate(_keys(header)) if [key] == _keys([name])]
    if not found:
        raise InputError(f"has no column {name!r}; its columns are {_listed(header)}")
    if len(found) > 1:
        raise InputError(f"the column {name!r} is ambiguous: {len(found)} have that name")
    return found[0]


def _keys(names: Iterable[str]) -> list[str]:
    return [" ".join(name.casefold().split()) for name in names]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in islice(names, 30)) + ", ..." * (len(names) > 30)
