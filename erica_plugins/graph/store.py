"""Adds documents to a graph's file, replaces those that changed, and merges them all anew."""

import json
import logging
import shutil
import weakref
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from erica_plugins.document import Document, Entity
from erica_plugins.files import StrPath, replacing
from erica_plugins.formats.aliases import Aliases
from erica_plugins.formats.results import document_name, from_result, rounded, to_result
from erica_plugins.graph.database import Connection, Spool, create, digest, insert, opened, rows_of
from erica_plugins.graph.facts import define_views, write_facts
from erica_plugins.graph.merging import write_entities
from erica_plugins.graph.view import Graph
from erica_plugins.text.spelling import spelling

logger = logging.getLogger(__name__)

_OF_DOCUMENTS = ("sentences", "document_entities", "triples")
_MERGED = ("entities", "members", "facts", "sources")


class Entry(NamedTuple):
    document: Document
    fingerprint: str | None = None
    """Of the record and the models that gave it, so that a later run can skip it."""


@dataclass(frozen=True)
class Changes:
    replaced: int
    documents: int
    entities: int
    facts: int


class _Header(NamedTuple):
    id: str
    name: str
    path: str | None
    fingerprint: str | None


class _Owner:
    """A temporary graph's file goes when the last graph that holds this does."""


def merge(
    documents: Iterable[Document],
    path: StrPath | None = None,
    aliases: Sequence[Aliases] | None = None,
) -> Graph:
    """With no `path`, the file is temporary. With no `aliases`, a stored graph keeps its own."""
    graph = temporary_graph() if path is None else Graph(Path(path).absolute())
    update(graph.path, map(Entry, documents), aliases)
    return graph


def temporary_graph() -> Graph:
    folder, owner = mkdtemp(prefix="erica-graph-"), _Owner()
    weakref.finalize(owner, shutil.rmtree, folder, ignore_errors=True)
    return Graph(Path(folder) / "graph.duckdb", owner=owner)


def check_store(path: Path) -> None:
    """Refuses a file that could not be added to, before any work is done."""
    if _exists(path):
        with opened(path, read_only=False):
            pass


def fingerprints(path: Path) -> set[str]:
    if not _exists(path):
        return set()
    with opened(path) as connection:
        return {row[0] for row in rows_of(connection, "SELECT fingerprint FROM documents")}


def stored_documents(path: Path) -> Iterator[Document]:
    """As they were added."""
    with opened(path) as connection:
        query = "SELECT text, annotations FROM documents ORDER BY position"
        for text, annotations in rows_of(connection, query):
            yield from_result(json.loads(annotations) | {"text": text})


def stored_aliases(path: Path) -> list[Aliases]:
    with opened(path) as connection:
        return _aliases(connection)


def update(
    path: Path,
    entries: Iterable[Entry],
    aliases: Sequence[Aliases] | None = None,
    unchanged: Collection[str] = (),
) -> Changes:
    """All or nothing. `unchanged` has the fingerprints of the documents that this run skipped."""
    check_store(path)
    tables = {table: Spool(table) for table in ("documents", *_OF_DOCUMENTS)}
    new = _spooled(entries, tables)
    with _transaction(path) as connection:
        query = "SELECT id, name, path, fingerprint FROM documents"
        old = list(map(_Header._make, rows_of(connection, query)))
        outdated = _outdated(old, new, set(unchanged))
        _delete(connection, outdated)
        # New documents are numbered from 0, and come after the others.
        connection.execute("UPDATE documents SET position = position - $1", [len(old)])
        for table in tables.values():
            table.insert(connection)
        connection.execute(
            """UPDATE documents SET position = ranked.rank FROM (
                SELECT id, row_number() OVER (ORDER BY position) - 1 AS rank FROM documents
            ) ranked WHERE ranked.id = documents.id"""
        )
        if aliases is not None:
            connection.execute("DELETE FROM aliases")
            insert(connection, "aliases", aliases)
        _merge_anew(connection)
        [totals] = connection.execute(
            """SELECT (SELECT count(*) FROM documents),
                (SELECT count(DISTINCT id) FROM (SELECT unnest([head, tail]) AS id FROM facts)),
                (SELECT count(*) FROM facts WHERE NOT implied)"""
        ).fetchall()
    return Changes(len(outdated), *totals)


def _exists(path: Path) -> bool:
    """An empty file, as `mktemp` leaves one, holds nothing to keep."""
    return path.exists() and not (path.is_file() and path.stat().st_size == 0)


@contextmanager
def _transaction(path: Path) -> Iterator[Connection]:
    if not _exists(path):
        with replacing(path) as draft:
            create(draft)
            with _transaction(draft) as connection:
                yield connection
        return
    # In place, so that the user's own tables and views in the file stay.
    with opened(path, read_only=False) as connection:
        connection.begin()
        yield connection
        connection.commit()


def _merge_anew(connection: Connection) -> None:
    """The graph depends only on the set of documents, never on the order in which they came."""
    for table in _MERGED:
        connection.execute(f"DELETE FROM {table}")
    define_views(connection)
    write_entities(connection, _aliases(connection))
    write_facts(connection)


def _aliases(connection: Connection) -> list[Aliases]:
    return [Aliases(tuple(names), type_) for names, type_ in rows_of(connection, "FROM aliases")]


def _spooled(entries: Iterable[Entry], tables: dict[str, Spool]) -> list[_Header]:
    headers: dict[str, _Header] = {}
    for document, fingerprint in entries:
        entities, relations = document.entities or (), document.relations or ()
        text_id, name = digest(document.text), document_name(document)
        id_ = "d" + digest(name, text_id, [entity.mentions for entity in entities])
        if id_ in headers:
            continue
        header = headers[id_] = _Header(id_, name or id_, path_of(name), fingerprint)
        annotations = json.dumps(to_result(document, mark_references=True) | {"text": None})
        tables["documents"].add([(id_, len(headers) - 1, *header[1:], document.text, annotations)])
        tables["sentences"].add(
            (id_, n, document.pages and document.pages[n], document.text_of(document.sentences[n]))
            for n in sorted({n for relation in relations for n in relation.evidence})
        )
        tables["document_entities"].add(
            (id_, n, _names(e, document), e.type, e.id, "e" + digest(text_id, e.name, e.mentions))
            for n, e in enumerate(entities)
        )
        tables["triples"].add(
            (id_, r.head, r.relation, r.tail, r.name, rounded(r.score), r.evidence)
            for r in relations
        )
    return list(headers.values())


def _names(entity: Entity, document: Document) -> list[str]:
    # A stored document has no words, so each mention stands in as one.
    spelt = {spelling(Document(document.text, (m,), ()), m) for m in entity.name_mentions()}
    return list(dict.fromkeys([" ".join(entity.name.split()), *sorted(spelt)]))


def path_of(name: str) -> str | None:
    """A name that is a file, or a place in one, with the same spelling from any folder."""
    file, place = _file_and_place(name)
    return file and str(Path(file).resolve()) + place


def _file_and_place(name: str) -> tuple[str | None, str]:
    for file in (name, name.partition(": ")[0]):
        with suppress(OSError, ValueError):
            if Path(file).is_file():
                return file, name.removeprefix(file)
    return None, ""


def _outdated(old: Sequence[_Header], new: Sequence[_Header], unchanged: set[str]) -> set[str]:
    """The stored documents of which this run has a version."""
    skipped = [header for header in old if header.fingerprint in unchanged]
    named = defaultdict(list)
    for header in (*new, *skipped):
        # Everything that is piped in has the same name.
        if header.name.partition(": ")[0] != "-":
            named[header.name].append(header)
    if shared := [name for name, headers in named.items() if len(headers) > 1]:
        logger.warning("several documents are named %r, and the graph keeps them all", shared[0])
    ids, paths = {header.id for header in new}, {header.path for header in new} - {None}
    # A run reads a file whole, so a row that it did not meet is gone from the file.
    read = {_file(header) for header in (*new, *skipped) if header.fingerprint} - {None}

    def is_outdated(header: _Header) -> bool:
        if header.id in ids or header.fingerprint in unchanged:
            return header.id in ids
        # Another folder's a.txt is another document, unless that folder has moved.
        is_elsewhere = _file(header) is not None
        is_same_file = header.path in paths or _file(header) in read
        return is_same_file or (header.name in named and not is_elsewhere)

    return {header.id for header in old if is_outdated(header)}


def _file(header: _Header) -> str | None:
    return header.path and _file_and_place(header.path)[0]


def _delete(connection: Connection, documents: Iterable[str]) -> None:
    connection.execute("CREATE TEMP TABLE outdated (id VARCHAR)")
    insert(connection, "outdated", ([id_] for id_ in documents))
    connection.execute("DELETE FROM documents WHERE id IN (FROM outdated)")
    for table in _OF_DOCUMENTS:
        connection.execute(f"DELETE FROM {table} WHERE document IN (FROM outdated)")
