"""The merged graph's own file, which a later run adds to and `allennlp query` reads."""

from collections.abc import Iterable
from pathlib import Path

from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.errors import InputError
from erica_plugins.export.writer import COMPRESSORS, Results, Writer
from erica_plugins.formats.results import from_result
from erica_plugins.graph.store import check_store, merge, stored_aliases, stored_documents
from erica_plugins.graph.view import Answer, Graph


@Writer.register("duckdb")
class Database(Writer):
    suffixes = (".duckdb",)

    @overrides
    def check(self, output: str | None) -> None:
        if output is None or Path(output).suffix.lower() in COMPRESSORS:
            raise InputError("a DuckDB graph is a plain file: give --output-file NAME.duckdb")
        super().check(output)
        check_store(Path(output))

    @overrides
    def files(self, output: str) -> list[Path]:
        return []

    @overrides
    def write(self, results: Results, output: str | None) -> None:
        self.write_documents(map(from_result, results), output)

    @overrides
    def write_documents(self, documents: Iterable[Document], output: str | None) -> None:
        self.check(output)
        merge(documents, output)

    @overrides
    def write_graph(self, graph: Graph, output: str | None) -> None:
        self.check(output)
        if isinstance(graph, Answer):
            merge(graph.documents(), output)
        else:
            merge(stored_documents(graph.path), output, stored_aliases(graph.path) or None)
