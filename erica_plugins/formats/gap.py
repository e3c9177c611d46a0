"""GAP's table: a passage, a pronoun and two names in each row."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from erica_plugins.document import Span
from erica_plugins.errors import InputError, located
from erica_plugins.formats.checks import visible_mention
from erica_plugins.formats.clusters import Listing, PronounQuestion
from erica_plugins.text.segmentation import from_text

_COLUMNS = (
    *("id", "text", "pronoun", "pronoun-offset"),
    *("a", "a-offset", "a-coref", "b", "b-offset", "b-coref"),
)
_MARKED = ("pronoun", "a", "b")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def is_gap_header(line: str) -> bool:
    return "pronoun-offset" in line.lower()


def read_gap(path: str, lines: Iterable[str]) -> Iterator[Listing]:
    rows = ((number, cells) for number, cells in _rows(lines) if any(map(_value, cells)))
    number, cells = next(rows)
    header = [_value(cell).lower() for cell in cells]
    if missing := [column for column in _COLUMNS if column not in header]:
        raise InputError(f"{path}: line {number}: no tab-separated column {missing[0]!r}")
    for number, cells in rows:
        place = f"{path}: line {number}"
        with located(place):
            raw = dict(zip(header, cells, strict=False))
            if missing := [column for column in _COLUMNS if column not in raw]:
                raise InputError(f"{missing[0]}: is missing")
            row = {column: _value(cell) for column, cell in raw.items()}
            row |= {f"{c}-offset": row[f"{c}-offset"].removesuffix(".0") for c in _MARKED}
            row["text"] = _passage(raw["text"], row)
            names = tuple((_span(row, name), _truth(row, f"{name}-coref")) for name in "ab")
            question = PronounQuestion(_span(row, "pronoun"), names)
            document = replace(from_text(row["text"]), id=row["id"])
        yield Listing(place, document, question=question)


def _rows(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """A passage may start with a quotation mark, so `csv` gets only rows that split badly."""
    numbered, width = enumerate(lines, 1), 0
    for number, line in numbered:
        cells = line.rstrip("\n").split("\t")
        width = width or (len(cells) if line.strip() else 0)
        if '\t"' in line and not len(_COLUMNS) <= len(cells) <= width:
            with suppress(csv.Error):
                rest = (later for _, later in numbered)
                cells = next(csv.reader(chain([line], rest), delimiter="\t", strict=True))
        yield number, cells


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell


def _value(cell: str) -> str:
    return _unquoted(cell).strip()


def _passage(cell: str, row: dict[str, str]) -> str:
    """The offsets show whether the cell's quotes and spaces belong to the passage."""
    readings = (_value(cell), _unquoted(cell), cell.strip(), cell)
    return max(readings, key=lambda text: sum(_has(text, row, column) for column in _MARKED))


def _has(text: str, row: dict[str, str], column: str) -> bool:
    offset = row[f"{column}-offset"]
    return offset.isdecimal() and len(offset) < 10 and text.startswith(row[column], int(offset))


def _span(row: dict[str, str], column: str) -> Span:
    offset, words = row[f"{column}-offset"], row[column]
    if not _has(row["text"], row, column):
        raise InputError(f"{column}-offset: the text does not have {words!r} at {offset[:20]!r}")
    return visible_mention(column, row["text"], Span(int(offset), int(offset) + len(words)))


def _truth(row: dict[str, str], column: str) -> bool:
    value = row[column].upper()
    if value not in ("TRUE", "FALSE"):
        raise InputError(f"{column}: expected TRUE or FALSE, got {row[column]!r}")
    return value == "TRUE"
