"""GLUE's tables. Their quotes are text, so a CSV reader would swallow rows."""

import re
from collections.abc import Iterator

from erica_plugins.errors import InputError
from erica_plugins.glue.tasks import GlueTask

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def rows_of(
    path: str, lines: Iterator[str], task: GlueTask
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yields each row by column name, after its place for messages."""
    numbered = ((n, line.rstrip("\r\n")) for n, line in enumerate(lines, 1) if not line.isspace())
    header: tuple[str, ...] = ()
    for number, line in numbered:
        place = f"{path}: line {number}"
        while task.has_line_breaks and line.count("\t") < len(header) - 1:
            if not (following := next(numbered, None)):
                break
            line += "\n" + following[1]
        cells = _cells(line)
        if not header:
            header = tuple(cell.lower() for cell in cells)
            if not (missing := set(task.texts) - set(header)):
                continue
            if not (header := task.header):
                raise InputError(
                    f"{place}: the header has no tab-separated column {min(missing)!r}"
                )
        if len(cells) < len(header) or any(cells[len(header) :]):
            raise InputError(
                f"{place}: has {len(cells)} tab-separated cells, and should have {len(header)}: "
                + ", ".join(header)
            )
        yield place, dict(zip(header, cells, strict=False))


def _cells(line: str) -> list[str]:
    """Undoes a spreadsheet's quoting where that is certain: doubled quotes, or all cells quoted."""
    cells = [cell.strip() for cell in line.split("\t")]
    all_quoted = all(map(_QUOTED.fullmatch, filter(None, cells)))
    return [
        cell[1:-1].replace('""', '"').strip()
        if _QUOTED.fullmatch(cell) and (all_quoted or '""' in cell[1:-1])
        else cell
        for cell in cells
    ]
