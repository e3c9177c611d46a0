"""The DuckDB file of a graph: its tables, its version, and rows in bulk."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any, TypeAlias

from more_itertools import constrained_batches

from erica_plugins.errors import InputError
from erica_plugins.knowledge.kb.database import open_database

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Connection: TypeAlias = "DuckDBPyConnection"

FORMAT_VERSION = 1

_TABLES = f"""
CREATE TABLE about AS SELECT {FORMAT_VERSION} AS graph_format_version;

-- What the documents and the user say.
CREATE TABLE documents (
    id VARCHAR, position BIGINT, name VARCHAR, path VARCHAR, fingerprint VARCHAR,
    text VARCHAR, annotations VARCHAR
);
CREATE TABLE sentences (document VARCHAR, number INTEGER, page INTEGER, text VARCHAR);
CREATE TABLE document_entities (
    document VARCHAR, number INTEGER, names VARCHAR[], type VARCHAR, kb_id VARCHAR, own_id VARCHAR
);
CREATE TABLE triples (
    document VARCHAR, head INTEGER, relation VARCHAR, tail INTEGER, name VARCHAR, score DOUBLE,
    sentences INTEGER[]
);
CREATE TABLE aliases (names VARCHAR[], type VARCHAR);

-- What merging makes of that.
CREATE TABLE entities (
    id VARCHAR, name VARCHAR, type VARCHAR, names VARCHAR[], value VARCHAR, kb_id VARCHAR,
    documents INTEGER
);
CREATE TABLE members (document VARCHAR, number INTEGER, entity VARCHAR);
CREATE TABLE facts (
    id VARCHAR, head VARCHAR, relation VARCHAR, tail VARCHAR, name VARCHAR, score DOUBLE,
    implied BOOLEAN
);
CREATE TABLE sources (fact VARCHAR, document VARCHAR, sentence INTEGER, score DOUBLE);
"""
_MAGIC = slice(8, 12)
_BATCH_BYTES = 1_000_000
_FETCHED_ROWS = 256


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(_MAGIC.stop)[_MAGIC] == b"DUCK"


def create(path: Path) -> None:
    with _connected(path, read_only=False) as connection:
        connection.execute(_TABLES)


@contextmanager
def opened(path: Path, read_only: bool = True) -> Iterator[Connection]:
    if not path.is_file():
        raise InputError(f"{path}: no such file; `allennlp extract` makes a graph")
    not_ours = InputError(f"{path}: not a graph of `allennlp extract --output-file GRAPH.duckdb`")
    # DuckDB would open a CSV or an SQLite file as well.
    if not is_database(path):
        raise not_ours
    with _connected(path, read_only) as connection:
        if not connection.execute(
            """FROM duckdb_columns()
            WHERE table_name = 'about' AND column_name = 'graph_format_version'"""
        ).fetchall():
            raise not_ours
        [(version,)] = connection.execute("SELECT max(graph_format_version) FROM about").fetchall()
        if version != FORMAT_VERSION:
            raise InputError(
                f"{path}: has format version {version}, and this release reads {FORMAT_VERSION}; "
                "upgrade erica-plugins"
            )
        yield connection


@contextmanager
def _connected(path: Path, read_only: bool) -> Iterator[Connection]:
    import duckdb

    try:
        with open_database(path, read_only) as connection:
            yield connection
    except (duckdb.OperationalError, duckdb.CatalogException, duckdb.FatalException) as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}") from None


def rows_of(connection: Connection, query: str, *parameters: object) -> Iterator[Any]:
    """Streamed, so the connection can run nothing else until the last one."""
    connection.execute(query, parameters)
    while rows := connection.fetchmany(_FETCHED_ROWS):
        yield from rows


class Spool:
    """Rows that wait on disk for a table. They never become part of the SQL."""

    def __init__(self, table: str) -> None:
        self._table = table
        self._file = TemporaryFile()  # noqa: SIM115

    def add(self, rows: Iterable[Sequence[object]]) -> None:
        for row in rows:
            line = json.dumps(dict(enumerate(row)), ensure_ascii=False)
            self._file.write(line.encode(errors="replace") + b"\n")

    def insert(self, connection: Connection) -> None:
        """As JSON in batches, which is a hundred times as fast as a row at a time."""
        columns = connection.execute(f"DESCRIBE {self._table}").fetchall()
        shape = json.dumps([{number: column[1] for number, column in enumerate(columns)}])
        statement = f"""INSERT INTO {self._table}
            SELECT unnest(from_json_strict($1, '{shape}'), max_depth := 2)"""
        with self._file as file:
            file.seek(0)
            for lines in constrained_batches(file, _BATCH_BYTES, strict=False):
                connection.execute(statement, [f"[{b','.join(lines).decode()}]"])


def insert(connection: Connection, table: str, rows: Iterable[Sequence[object]]) -> None:
    """`rows` may come from a query on the same connection."""
    spool = Spool(table)
    spool.add(rows)
    spool.insert(connection)
