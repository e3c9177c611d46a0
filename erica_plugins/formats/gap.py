"""GAP's table: a passage, a pronoun and two names in each row."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from erica_plugins.document import Span
from erica_plugins.errors import InputError, located
from erica_plugins.formats.checks import visible_mention
from erica_plugins.formats.clusters import Listing, PronounQuestion
from erica_plugins.text.segmentation import from_text

_COLUMNS = (
    *("id", "text", "pronoun", "pronoun-offset"),
    *("a", "a-offset", "a-coref", "b", "b-offset", "b-coref"),
)


def is_gap_header(line: str) -> bool:
    return "pronoun-offset" in line.lower()


def read_gap(path: str, lines: Iterable[str]) -> Iterator[Listing]:
    rows = ((n, line.rstrip("\n").split("\t")) for n, line in enumerate(lines, 1) if line.strip())
    number, cells = next(rows)
    header = [cell.strip().lower() for cell in cells]
    if missing := [column for column in _COLUMNS if column not in header]:
        raise InputError(f"{path}: line {number}: no tab-separated column {missing[0]!r}")
    for number, cells in rows:
        place = f"{path}: line {number}"
        with located(place):
            row = dict(zip(header, cells, strict=False))
            if missing := [column for column in _COLUMNS if column not in row]:
                raise InputError(f"{missing[0]}: is missing")
            names = tuple((_span(row, name), _truth(row, f"{name}-coref")) for name in "ab")
            question = PronounQuestion(_span(row, "pronoun"), names)
            document = replace(from_text(row["text"]), id=row["id"])
        yield Listing(place, document, question=question)


def _span(row: dict[str, str], column: str) -> Span:
    offset, words = row[f"{column}-offset"].strip(), row[column].strip()
    if not (offset.isdecimal() and len(offset) < 10 and row["text"].startswith(words, int(offset))):
        raise InputError(f"{column}-offset: the text does not have {words!r} at {offset[:20]!r}")
    return visible_mention(column, row["text"], Span(int(offset), int(offset) + len(words)))


def _truth(row: dict[str, str], column: str) -> bool:
    value = row[column].strip().upper()
    if value not in ("TRUE", "FALSE"):
        raise InputError(f"{column}: expected TRUE or FALSE, got {row[column]!r}")
    return value == "TRUE"
