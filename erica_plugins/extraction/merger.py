"""The end of a run that makes one graph: results go into a store, and the writer gets that."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from erica_plugins.export.database import Database
from erica_plugins.export.writer import Writer
from erica_plugins.formats.aliases import Aliases
from erica_plugins.formats.results import Result, from_result
from erica_plugins.formats.sources import Source
from erica_plugins.graph.database import digest
from erica_plugins.graph.store import Entry, fingerprints, path_of, temporary_graph, update


@dataclass
class Merger:
    """For one run."""

    aliases: Sequence[Aliases] | None = None
    implied: bool = False
    isolated: bool = False
    aliases_file: str | None = None
    """It may lie among the inputs, and is not one."""
    unchanged: list[str] = field(default_factory=list, init=False)
    summary: str = field(default="", init=False)
    _fingerprints: list[str] = field(default_factory=list, init=False)

    def new_sources(
        self, sources: Iterable[Source], recipe: str, writer: Writer, output: str | None
    ) -> Iterator[Source]:
        """Leaves out those that the stored graph has from the same models and options."""
        known = fingerprints(Path(str(output))) if isinstance(writer, Database) else set()
        for source in sources:
            record = source.record if isinstance(source.record, dict) else {}
            name = str(record.get("id", record.get("title", source.place)))
            fingerprint = digest(recipe, name, path_of(name), source.record)
            if fingerprint in known:
                self.unchanged.append(fingerprint)
            else:
                self._fingerprints.append(fingerprint)
                yield source

    def write(
        self, results: Iterable[tuple[int, Result]], writer: Writer, output: str | None
    ) -> None:
        """Each result comes after its number among the `new_sources`."""
        entries = (Entry(from_result(result), self._fingerprints[n]) for n, result in results)
        if isinstance(writer, Database):
            changes = update(Path(str(output)), entries, self.aliases, self.unchanged)
            self.summary = f"replaced: {changes.replaced}, unchanged: {len(self.unchanged)}; "
        else:
            graph = temporary_graph()
            changes = update(graph.path, entries, self.aliases)
            writer.write_graph(graph.showing(implied=self.implied, isolated=self.isolated), output)
        self.summary += (
            f"the graph has {changes.documents} documents, {changes.entities} entities "
            f"and {changes.facts} facts"
        )
