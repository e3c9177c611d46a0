"""Reads the knowledge base that `allennlp build-kb` writes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from erica_plugins.errors import InputError
from erica_plugins.files import StrPath
from erica_plugins.knowledge.kb.database import GIVEN, open_read_only, select
from erica_plugins.knowledge.kb.names import name_key
from erica_plugins.knowledge.kb.rows import Kind, Name, Triple

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Entry:
    """The names of an entity or a relation."""

    id: str
    label: str | None
    aliases: tuple[str, ...]
    title: str | None


class KnowledgeBase:
    """A read-only view. Each call scans a table, so ask for many things at once."""

    def __init__(self, path: StrPath) -> None:
        import duckdb

        if not Path(path).is_file():
            raise InputError(f"{path}: no such file; `allennlp build-kb` makes a knowledge base")
        try:
            self._connection = open_read_only(path)
            [(version,)] = self._connection.execute("SELECT format_version FROM about").fetchall()
        except duckdb.Error as error:
            raise InputError(
                f"{path}: not a knowledge base of `allennlp build-kb` "
                f"({str(error).splitlines()[0]})"
            ) from None
        if version != FORMAT_VERSION:
            self.close()
            raise InputError(
                f"{path}: has format version {version}, and this release reads {FORMAT_VERSION}; "
                "build it again"
            )

    def entities(self, ids: Iterable[str]) -> dict[str, Entry]:
        """The entries of those that have any name."""
        return self._entries("entity_names", ids)

    def relations(self, ids: Iterable[str]) -> dict[str, Entry]:
        """The entries of those that have any name."""
        return self._entries("relation_names", ids)

    def named(self, names: Iterable[str]) -> dict[str, list[Name]]:
        """For each name, the titles, labels and aliases of entities that share its `name_key`."""
        keys = {name: name_key(name) for name in names}
        query = f"SELECT key, id, kind, name FROM entity_names WHERE key IN {GIVEN} ORDER BY ALL"
        found = defaultdict(list)
        for key, id_, kind, name in select(self._connection, query, filter(None, keys.values())):
            found[key].append(Name(id_, Kind(kind), name))
        return {name: found[key] for name, key in keys.items()}

    def titled(self, titles: Iterable[str]) -> dict[str, str]:
        """The entity of each Wikipedia title that has one."""
        query = f"""SELECT name, min(id) FROM entity_names
            WHERE kind = 'title' AND name IN {GIVEN} GROUP BY name"""
        return dict(select(self._connection, query, titles))

    def triples_among(self, ids: Iterable[str]) -> list[Triple]:
        query = f"SELECT * FROM triples WHERE head IN {GIVEN} AND tail IN {GIVEN} ORDER BY ALL"
        return [Triple(*row) for row in select(self._connection, query, ids)]

    def triples_from(self, heads: Iterable[str]) -> list[Triple]:
        query = f"SELECT * FROM triples WHERE head IN {GIVEN} ORDER BY ALL"
        return [Triple(*row) for row in select(self._connection, query, heads)]

    def triples(self) -> Iterator[Triple]:
        """Every triple, in order, streamed."""
        with self._connection.cursor() as cursor:
            cursor.execute("SELECT * FROM triples")
            while rows := cursor.fetchmany(10_000):
                yield from (Triple(*row) for row in rows)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _entries(self, table: str, ids: Iterable[str]) -> dict[str, Entry]:
        query = f"""
            SELECT id,
                min(name) FILTER (kind = 'label'),
                list(name ORDER BY name) FILTER (kind = 'alias'),
                min(name) FILTER (kind = 'title')
            FROM {table} WHERE id IN {GIVEN} GROUP BY id"""
        return {
            id_: Entry(id_, label, tuple(aliases or ()), title)
            for id_, label, aliases, title in select(self._connection, query, ids)
        }
