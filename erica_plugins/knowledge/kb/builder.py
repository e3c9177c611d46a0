"""Writes a knowledge base. Rows stream through DuckDB, which sorts them on disk."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from erica_plugins.errors import InputError
from erica_plugins.files import StrPath, replacing
from erica_plugins.formats.aliases import read_aliases
from erica_plugins.knowledge.kb import triple_files
from erica_plugins.knowledge.kb.base import FORMAT_VERSION
from erica_plugins.knowledge.kb.database import DEFAULT_MEMORY_MB, creating, staging
from erica_plugins.knowledge.kb.names import name_key
from erica_plugins.knowledge.kb.rows import EntityName, Kind, Name, RelationName, Row, Triple
from erica_plugins.knowledge.kb.wikidata import WikidataReader

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_STATISTICS = {
    "triples": "SELECT count(*) FROM triples",
    "entities": "SELECT count(*) FROM (SELECT head FROM triples UNION SELECT tail FROM triples)",
    "relations": "SELECT count(DISTINCT relation) FROM triples",
    "named_entities": "SELECT count(DISTINCT id) FROM entity_names",
    "named_relations": "SELECT count(DISTINCT id) FROM relation_names",
    "aliases": "SELECT count(*) FROM entity_names WHERE kind = 'alias'",
    "titles": "SELECT count(*) FROM entity_names WHERE kind = 'title'",
}


@dataclass(frozen=True)
class Sources:
    """The files of each format. They add up to one knowledge base."""

    wikidata: Sequence[StrPath] = ()
    triples: Sequence[StrPath] = ()
    entities: Sequence[StrPath] = ()
    relations: Sequence[StrPath] = ()
    csv: Sequence[StrPath] = ()
    aliases: Sequence[StrPath] = ()


def build_knowledge_base(
    sources: Sources,
    output: StrPath,
    wikidata: WikidataReader | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
) -> dict[str, Any]:
    """Returns statistics. A file at `output` is replaced only by a whole knowledge base."""
    _check_paths(sources, Path(output))
    if memory_mb < 1:
        raise InputError(f"--memory-mb: {memory_mb} is less than 1")
    wikidata = wikidata or WikidataReader()
    with replacing(output) as draft, creating(draft, memory_mb) as connection:
        _write(connection, draft, _rows(sources, wikidata))
        statistics = {
            name: connection.execute(query).fetchall()[0][0] for name, query in _STATISTICS.items()
        }
        if not statistics["triples"]:
            files = ", ".join(map(str, [*sources.wikidata, *sources.triples, *sources.csv]))
            raise InputError(f"{files}: found no triples")
    return statistics | {"skipped": dict(sorted(wikidata.skipped.items()))}


def _check_paths(sources: Sources, output: Path) -> None:
    """Fails now, and not after hours of reading the files that come first."""
    if not (sources.wikidata or sources.triples or sources.csv):
        raise InputError("give a source of triples: --wikidata, --triples or --csv")
    if output.exists() and not output.is_file():
        raise InputError(f"{output}: the output must be a plain file")
    for path in (Path(path) for paths in vars(sources).values() for path in paths if path != "-"):
        if not path.exists():
            raise InputError(f"{path}: no such file")
        if output.exists() and output.samefile(path):
            raise InputError(f"{path}: is both an input and the output")


def _rows(sources: Sources, wikidata: WikidataReader) -> Iterator[Row]:
    aliases = [row.names for path in sources.aliases for row in read_aliases(path)]
    yield from (
        EntityName(first, Kind.ALIAS, name) for first, *others in aliases for name in others
    )
    preferred = {name.casefold(): names[0] for names in aliases for name in names}
    # The small files come first, so that their mistakes show at once.
    readers: list[tuple[Sequence[StrPath], Callable[[StrPath], Iterator[Row]]]] = [
        (sources.relations, partial(triple_files.read_tsv_names, row=RelationName)),
        (sources.entities, partial(triple_files.read_tsv_names, row=EntityName)),
        (sources.csv, partial(triple_files.read_csv_triples, preferred=preferred)),
        (sources.triples, triple_files.read_tsv_triples),
        (sources.wikidata, wikidata.read),
    ]
    for paths, read in readers:
        for path in paths:
            rows = read(path)
            if (first := next(rows, None)) is None:
                raise InputError(f"{path}: found no triples or names")
            yield first
            yield from rows


def _write(connection: "DuckDBPyConnection", draft: Path, rows: Iterable[Row]) -> None:
    with ExitStack() as stack:

        def table(name: str, *columns: str) -> Callable[[Sequence[str]], object]:
            statement = f"CREATE TABLE {name} AS SELECT DISTINCT * FROM {{staged}} ORDER BY ALL"
            file = Path(f"{draft}.{name}.csv")
            return stack.enter_context(staging(connection, file, columns, statement))

        add = {
            Triple: table("triples", *Triple._fields),
            EntityName: table("entity_names", *Name._fields, "key"),
            RelationName: table("relation_names", *Name._fields, "key"),
        }
        for row in tqdm(rows, "reading", unit=" rows", unit_scale=True, disable=None):
            add[type(row)](row if isinstance(row, Triple) else (*row, name_key(row.name)))
    connection.execute(f"CREATE TABLE about AS SELECT {FORMAT_VERSION} AS format_version")
