"""The user's table of aliases: each row has the names of one entity, the preferred one first."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize

from erica_plugins.errors import InputError
from erica_plugins.files import StrPath, open_text

_SEPARATORS = "\t;,"
_HEADER_WITHIN_LINES = 20
_NAME = re.compile(r"name|entity|label|canonical([ _]name)?", re.IGNORECASE)
_ALIAS = re.compile(r"alias(es)?[ _]?\d*", re.IGNORECASE)
_TYPE = re.compile("type", re.IGNORECASE)


class Aliases(NamedTuple):
    names: tuple[str, ...]
    type: str | None = None
    """If given, entities of other types do not match."""


def read_aliases(path: StrPath) -> list[Aliases]:
    """Rows that start with the same name add up. No name may stand for two entities."""
    with open_text(path) as file:
        lines = [normalize("NFC", line) for line in file]
    if any("\0" in line for line in lines):
        raise InputError(f"{path}: not UTF-8 text (it holds NUL bytes); save it as CSV in UTF-8")
    if "".join(lines).lstrip().startswith(("{", "[")):
        raise InputError(f"{path}: looks like JSON; expected CSV rows of a name and its aliases")
    return _gathered((f"{path}: line {number}", row) for number, row in _rows(path, lines))


def aliases_of(given: Mapping[str, Iterable[str]]) -> list[Aliases]:
    """From each name's other names."""
    rows = []
    for name, others in given.items():
        is_one = isinstance(others, str) or not isinstance(others, Iterable)
        names = (name, others) if is_one else (name, *others)
        if not all(isinstance(each, str) and each.strip() for each in names):
            raise InputError(f"aliases[{name!r}]: expected names, got {others!r}")
        rows.append((f"aliases[{name!r}]", Aliases(tuple(" ".join(str(n).split()) for n in names))))
    return _gathered(rows)


def _gathered(rows: Iterable[tuple[str, Aliases]]) -> list[Aliases]:
    """Each row comes after its place for messages."""
    entities: dict[tuple[str, str], Aliases] = {}
    owners: dict[tuple[str, str], str] = {}
    for place, row in rows:
        first, type_ = row.names[0], (row.type or "").casefold()
        for name in row.names:
            owner = owners.setdefault((name.casefold(), type_), first)
            if owner.casefold() != first.casefold():
                raise InputError(
                    f"{place}: {name!r} is a name of {owner!r} in an earlier row, "
                    "and each row is another entity; put them in one row"
                )
        earlier = entities.get((first.casefold(), type_), row)
        names = tuple(dict.fromkeys([*earlier.names, *row.names]))
        entities[first.casefold(), type_] = Aliases(names, earlier.type)
    return list(entities.values())


def _rows(path: StrPath, lines: list[str]) -> Iterator[tuple[int, Aliases]]:
    lines = ["\n" if line.startswith("#") else line for line in lines]
    skipped, separator, header = _layout(lines)
    rows = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            cells = [" ".join(cell.split()) for cell in row]
            if not any(cells):
                continue
            name, type_, others = cells[0], None, cells[1:]
            if header:
                name = next(iter(_under(_NAME, header, cells)), "")
                type_ = next(iter(_under(_TYPE, header, cells)), None)
                others = [*_under(_ALIAS, header, cells), *cells[len(header) :]]
            if not name:
                raise csv.Error("name: is empty")
            aliases = (alias.strip() for cell in others for alias in cell.split("|"))
            yield skipped + rows.line_num, Aliases((name, *filter(None, aliases)), type_ or None)
    except csv.Error as error:
        raise InputError(f"{path}: line {skipped + rows.line_num}: {error}") from None


def _layout(lines: Sequence[str]) -> tuple[int, str, list[str]]:
    """The number of lines before the rows, the separator, and the header if there is one."""
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES], 1):
        for separator in _SEPARATORS:
            header = [cell.strip(' "\n') for cell in line.rstrip(f"{separator}\n").split(separator)]
            if any(map(_NAME.fullmatch, header)) and any(
                _ALIAS.fullmatch(cell) or _TYPE.fullmatch(cell) for cell in header
            ):
                return number, separator, header
    unquoted = [re.sub('"[^"]*"', "", line) for line in lines]
    return 0, max(_SEPARATORS, key=lambda mark: sum(mark in line for line in unquoted)), []


def _under(heading: re.Pattern[str], header: list[str], cells: list[str]) -> list[str]:
    """A column with no heading goes on from the aliases."""
    titles = (title or "alias" for title in header)
    return [cell for title, cell in zip(titles, cells, strict=False) if heading.fullmatch(title)]
