"""CSV and TSV files with a document in each row."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, tee
from statistics import mode
from typing import NamedTuple

from more_itertools import constrained_batches, first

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


class _Table(NamedTuple):
    """One way to read the first lines of a file."""

    separator: str
    quoting: int
    header: Row
    rows: list[Row]
    is_named: bool
    """Whether the header has the name that we look for."""
    is_whole: bool

    def merit(self) -> tuple[float, ...]:
        width = len(self.header.cells)
        fitting = (sum(len(row.cells) == width for row in self.rows) + 1) / (len(self.rows) + 1)
        is_header = not any(map(_is_prose, self.header.cells))
        return self.is_named, is_header, width > 1 and fitting > 0.5, self.is_whole, fitting, width


def read_table(
    path: str, lines: Iterator[str], columns: Columns
) -> Iterator[tuple[str, dict[str, str] | InputError]]:
    """Yields each row's place, and its record or else what is wrong with it."""
    csv.field_size_limit(max(csv.field_size_limit(), 10 * MAX_CHARACTERS))
    ahead, lines = tee(lines)
    batches = constrained_batches(ahead, 2 * MAX_CHARACTERS, _SAMPLE_LINES, strict=False)
    sample = first(batches, ())
    del ahead, batches  # Or `tee` would keep every line.
    name = path.encode(errors="replace").decode()
    with located(path):
        table = _best_reading(sample, columns)
        header = table.header.cells
        fields = {"text": _text_column(table, columns.text)}
        for field, wanted in (("id", columns.id), ("title", None)):
            if wanted is not None or _keys(header).count(field) == 1:
                fields[field] = _column(header, wanted or field)
        rows = _rows(lines, table.separator, table.quoting)
        # Rows count from the header, so that a title or an empty row changes no document's name.
        for number, (line, cells) in enumerate((r for r in rows if r.line > table.header.line), 1):
            place = f"{path}: line {line}"
            if any(cells[len(header) :]) or len(cells) <= fields["text"]:
                yield (
                    place,
                    InputError(
                        f"{place}: has {len(cells)} cells, and the header has {len(header)}; "
                        f"a cell with {table.separator!r} or a line break in it needs quotes"
                    ),
                )
                continue
            given = {field: cells[i] for field, i in fields.items() if any(cells[i : i + 1])}
            yield place, {"id": f"{name}: row {number}", "text": ""} | given


def _rows(lines: Iterable[str], separator: str, quoting: int) -> Iterator[Row]:
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=quoting,  # type: ignore[arg-type]
        skipinitialspace=True,
        strict=True,
    )
    start = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {start}: this row and the rest cannot be read ({error}); "
            "quotes go around a whole cell, and are doubled inside it"
        ) from None


def _best_reading(sample: Sequence[str], columns: Columns) -> _Table:
    """`csv.Sniffer` is misled by the commas and quotes of prose, and by a title."""
    ways = [(separator, csv.QUOTE_MINIMAL) for separator in _SEPARATORS] + [("\t", csv.QUOTE_NONE)]
    tables = filter(None, (_reading(sample, *way, columns) for way in ways))
    if (table := max(tables, key=_Table.merit, default=None)) is None:
        raise InputError("is empty")
    if not table.is_named and any(map(_is_prose, table.header.cells)):
        raise InputError(f"line {table.header.line}: expected a header that names the columns")
    return table


def _reading(
    sample: Sequence[str], separator: str, quoting: int, columns: Columns
) -> _Table | None:
    rows, is_whole = [], True
    try:
        rows.extend(_rows(sample, separator, quoting))
    except InputError as error:
        is_whole = "unexpected end of data" in str(error) and len(sample) == _SAMPLE_LINES
    if not rows:
        return None
    filled = [sum(map(bool, row.cells)) for row in rows]
    usual = mode(filled[len(filled) // 2 :])
    names = set(_keys([columns.text]) if columns.text else _TEXT_NAMES)
    # A title fills fewer cells than the rows. A data frame leaves its index without a name.
    wide = [n for n, row in enumerate(rows) if filled[n] + (not row.cells[0]) >= usual]
    top = range(min(_MOST_TITLE_ROWS, len(rows)))
    named = [n for n in top if names & set(_keys(rows[n].cells))]
    if not columns.text:  # A row of data may have "article" in a cell, but it has its prose too.
        named = [n for n in named if not any(map(_is_prose, rows[n].cells))]
    index = first([n for n in named if n in wide] or named or wide)
    return _Table(separator, quoting, rows[index], rows[index + 1 :], bool(named), is_whole)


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
