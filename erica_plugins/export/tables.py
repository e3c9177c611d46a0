"""CSV: one table of triples for a spreadsheet, or the two files that Neo4j imports."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.errors import InputError
from erica_plugins.export.graph import citation, parts
from erica_plugins.export.writer import DocumentWriter, Results, Writer, check_parent
from erica_plugins.files import replacing
from erica_plugins.formats.results import from_result
from erica_plugins.graph.view import Graph

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")

_AddRow = Callable[[Iterable[object]], object]


@Writer.register("csv")
class TripleTable(DocumentWriter):
    _COLUMNS = (
        *("head", "relation", "tail", "score", "name", "head_type", "tail_type"),
        *("head_id", "tail_id", "document", "sentences", "evidence"),
    )
    _MERGED_COLUMNS = (*_COLUMNS, "value", "implied", "documents", "sources")

    suffixes = (".csv",)
    signature = "[,\t]".join(_COLUMNS)
    # Without a BOM, Excel reads the file in the system's code page.
    file_encoding = "utf-8-sig"
    separator = ","

    @overrides
    def document_pieces(self, documents: Iterable[Document]) -> Iterator[str]:
        yield self._row(self._COLUMNS)
        for part in parts(documents):
            for edge in part.edges:
                head, tail = edge.head, edge.tail
                cells = [head.name, edge.relation, tail.name, edge.score, edge.name]
                cells += [head.type, tail.type, head.id, tail.id, part.document]
                yield self._row([*cells, " ".join(map(str, edge.sentences)), edge.evidence])

    @overrides
    def graph_pieces(self, graph: Graph) -> Iterator[str]:
        yield self._row(self._MERGED_COLUMNS)
        linked = set()
        for fact in graph.facts():
            head, tail, cited = fact.head, fact.tail, citation(fact)
            linked |= {head.id, tail.id}
            cells = [head.name, fact.relation, tail.name, fact.score, fact.name]
            cells += [head.type, tail.type, head.id, tail.id, cited.document]
            cells += [" ".join(map(str, cited.sentences)), cited.evidence]
            yield self._row([*cells, tail.value, fact.implied, cited.documents, cited.sources])
        for node in graph.entities() if graph.isolated else ():
            if node.id not in linked:
                own = {"head": node.name, "head_type": node.type, "head_id": node.id}
                yield self._row(map(own.get, self._MERGED_COLUMNS))

    def _row(self, values: Iterable[object]) -> str:
        # After an apostrophe, a spreadsheet shows a formula and does not run it.
        cells = (f"'{cell}" if _FORMULA.match(cell) else cell for cell in map(_cell, values))
        return _row(cells, self.separator)


@Writer.register("tsv")
class TabTable(TripleTable):
    suffixes = (".tsv",)
    separator = "\t"


@Writer.register("neo4j")
class Neo4jFiles(Writer):
    """The output is a folder. Values are exact, since a database has no formulas."""

    _FILES = ("nodes.csv", "relationships.csv")
    _NODES = ("key:ID", "name", "type", "id", ":LABEL")
    _EDGES = (
        *(":START_ID", ":END_ID", ":TYPE", "relation", "name", "score:double"),
        *("document", "sentences:int[]", "evidence"),
    )

    signature = "|".join(re.escape(",".join(header)) for header in (_NODES, _EDGES))

    @overrides
    def check(self, output: str | None) -> None:
        if output is None or (Path(output).exists() and not Path(output).is_dir()):
            raise InputError("--format neo4j writes two files: give a folder as --output-file")
        check_parent(output)

    @overrides
    def files(self, output: str) -> list[Path]:
        return [Path(output) / name for name in self._FILES]

    @overrides
    def write(self, results: Results, output: str | None) -> None:
        self.write_documents(map(from_result, results), output)

    @overrides
    def write_documents(self, documents: Iterable[Document], output: str | None) -> None:
        with self._tables(output) as (add_node, add_edge):
            add_node(self._NODES)
            add_edge(self._EDGES)
            for part in parts(documents):
                for node in part.new_nodes:
                    add_node([*node, _labels(node.type)])
                for edge in part.edges:
                    cells = [edge.head.key, edge.tail.key, _kind(edge.name), edge.relation]
                    source = part.document, ";".join(map(str, edge.sentences)), edge.evidence
                    add_edge([*cells, edge.name, edge.score, *source])

    @overrides
    def write_graph(self, graph: Graph, output: str | None) -> None:
        with self._tables(output) as (add_node, add_edge):
            add_node([*self._NODES, "value", "documents:int"])
            for node in graph.entities():
                cells = [node.id, node.name, node.type, node.kb_id, _labels(node.type or "")]
                add_node([*cells, node.value, node.documents])
            add_edge([*self._EDGES, "implied:boolean", "documents:int", "sources"])
            for fact in graph.facts():
                cited = citation(fact)
                cells = [fact.head.id, fact.tail.id, _kind(fact.name), fact.relation, fact.name]
                best = cited.document, ";".join(map(str, cited.sentences)), cited.evidence
                add_edge([*cells, fact.score, *best, fact.implied, cited.documents, cited.sources])

    @contextmanager
    def _tables(self, output: str | None) -> Iterator[tuple[_AddRow, _AddRow]]:
        self.check(output)
        Path(str(output)).mkdir(exist_ok=True)
        with ExitStack() as stack:
            drafts = [stack.enter_context(replacing(file)) for file in self.files(str(output))]
            nodes, edges = (
                stack.enter_context(draft.open("w", encoding="utf-8", errors="replace", newline=""))
                for draft in drafts
            )
            yield (
                lambda values: nodes.write(_row(map(_cell, values))),
                lambda values: edges.write(_row(map(_cell, values))),
            )


def _labels(type_: str) -> str:
    return ";".join(filter(None, ["Entity", _label(type_)]))


def _kind(name: str) -> str:
    return _label(name).upper() or "RELATED"


def _label(name: str) -> str:
    return re.sub(r"\W+", "_", name).strip("_")


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value).replace("\0", "\ufffd")


def _row(cells: Iterable[str], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerow(cells)
    return text.getvalue()
