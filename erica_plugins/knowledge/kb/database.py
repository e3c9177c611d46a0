"""Moves rows in and out of DuckDB in bulk, and never as part of the SQL, so text stays text."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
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

MAX_ROW_BYTES = 1_000_000

# DuckDB has no class for this error. It words it one way on Unix, and another on Windows.
_HELD = re.compile("Could not set lock|already open in|used by another process")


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
    return open_database(path, read_only=True)


def open_database(path: StrPath, read_only: bool) -> "DuckDBPyConnection":
    import duckdb

    settings = {
        "memory_limit": f"{DEFAULT_MEMORY_MB}MB",
        "threads": "1",
        # A view in someone else's file could otherwise read local files or fetch a URL.
        "enable_external_access": "false",
    }
    try:
        connection = duckdb.connect(Path(path).resolve(), read_only, config=dict(settings))
    except duckdb.ConnectionException:
        raise InputError(
            f"{path}: this program has it open with other settings; close it first"
        ) from None
    except duckdb.IOException as error:
        if not _HELD.search(str(error)):
            raise
        raise InputError(
            f"{path}: is in use by another process, which holds its lock; close it there"
            f"{', or open it there read-only' if read_only else ''} ({str(error).splitlines()[0]})"
        ) from None
    connection.execute("SET enable_progress_bar = false")
    return connection


def select(connection: "DuckDBPyConnection", query: str, given: Iterable[str]) -> list[tuple]:
    return connection.execute(query, [json.dumps(sorted(set(given)))]).fetchall()


@contextmanager
def staging(
    connection: "DuckDBPyConnection", file: Path, columns: Sequence[str], statement: str
) -> Iterator[Callable[[Sequence[str]], object]]:
    """Yields a function that adds a row of text. Then runs `statement` on them, as `{staged}`.

    The rows wait in `file`, as inserting them costs several times what reading a file does.
    """
    import duckdb

    with file.open("w", encoding="utf-8", newline="") as stream:
        yield csv.writer(stream, quoting=csv.QUOTE_ALL, lineterminator="\n").writerow
    staged = f"""
        SELECT * FROM read_csv(
            $1, columns = {dict.fromkeys(columns, "VARCHAR")}, header = false, auto_detect = false,
            delim = ',', quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false,
            hive_partitioning = false, max_line_size = {MAX_ROW_BYTES},
            buffer_size = {4 * MAX_ROW_BYTES}
        )"""
    try:
        connection.execute(statement.format(staged=f"({staged})"), [str(file)])
    except duckdb.InvalidInputException as error:
        raise InputError(
            f"a name or an id is over {MAX_ROW_BYTES:,} bytes: {str(error)[:200]}"
        ) from None
    file.unlink()
