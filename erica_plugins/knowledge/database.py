"""Moves rows in and out of DuckDB in bulk, as one JSON parameter, so that text stays text."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from erica_plugins.errors import InputError
from erica_plugins.files import StrPath

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

DEFAULT_MEMORY_MB = 1000
GIVEN = """(SELECT unnest(from_json($1, '["VARCHAR"]')))"""
"""The strings that `select` was given, as a subquery."""

_BATCH_ROWS = 20_000


@contextmanager
def creating(path: Path, memory_mb: int = DEFAULT_MEMORY_MB) -> Iterator["DuckDBPyConnection"]:
    """A new database. What does not fit in `memory_mb` spills to a folder beside it."""
    import duckdb

    # Each thread needs memory of its own, so the limit would mean less on a larger machine.
    settings = {"memory_limit": f"{memory_mb}MB", "threads": "1"}
    try:
        with duckdb.connect(path, config=dict(settings)) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield connection
    except duckdb.OutOfMemoryException as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"needs more than {memory_mb} MB of memory, or disk: {cause}") from None
    except duckdb.IOException as error:
        raise OSError(str(error)) from None


def open_read_only(path: StrPath) -> "DuckDBPyConnection":
    import duckdb

    connection = duckdb.connect(
        Path(path).resolve(),
        read_only=True,
        config={
            "memory_limit": f"{DEFAULT_MEMORY_MB}MB",
            "threads": "1",
            # A view in someone else's file could otherwise read local files or fetch a URL.
            "enable_external_access": "false",
        },
    )
    connection.execute("SET enable_progress_bar = false")
    return connection


def select(connection: "DuckDBPyConnection", query: str, given: Iterable[str]) -> list[tuple]:
    return connection.execute(query, [json.dumps(sorted(set(given)))]).fetchall()


class StagingTable:
    """A temporary table of text columns, filled a row at a time."""

    def __init__(self, connection: "DuckDBPyConnection", name: str, *columns: str) -> None:
        connection.execute(f"CREATE TEMP TABLE {name} ({' VARCHAR, '.join(columns)} VARCHAR)")
        cells = ", ".join(f"cells[{number}]" for number in range(1, len(columns) + 1))
        self._insert = f"""
            INSERT INTO {name}
            SELECT {cells} FROM (SELECT unnest(from_json($1, '[["VARCHAR"]]')) AS cells)"""
        self._connection = connection
        self._rows: list[Sequence[str]] = []

    def add(self, row: Sequence[str]) -> None:
        self._rows.append(row)
        if len(self._rows) >= _BATCH_ROWS:
            self.flush()

    def flush(self) -> None:
        self._connection.execute(self._insert, [json.dumps(self._rows)])
        self._rows.clear()
