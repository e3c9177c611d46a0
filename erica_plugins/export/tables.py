"""CSV: one table of triples for a spreadsheet, or the two files that Neo4j imports."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from overrides import overrides

from erica_plugins.errors import InputError
from erica_plugins.export.graph import parts
from erica_plugins.export.writer import Results, Writer, check_parent
from erica_plugins.files import replacing

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


@Writer.register("csv")
class TripleTable(Writer):
    suffixes = (".csv",)
    _HEADER = (
        "head,relation,tail,score,name,head_type,tail_type,head_id,tail_id,document,sentences,"
        "evidence\r\n"
    )

    @overrides
    def pieces(self, results: Results) -> Iterator[str]:
        yield self._HEADER
        for part in parts(results):
            for edge in part.edges:
                head, tail = edge.head, edge.tail
                cells = [head.name, edge.relation, tail.name, str(edge.score), edge.name]
                cells += [head.type, tail.type, head.id, tail.id, part.document]
                cells += [" ".join(map(str, edge.sentences)), edge.evidence]
                # After an apostrophe, a spreadsheet shows a formula and does not run it.
                yield _row(f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)


@Writer.register("neo4j")
class Neo4jFiles(Writer):
    """The output is a folder. Values are exact, since a database has no formulas."""

    _FILES = ("nodes.csv", "relationships.csv")

    @overrides
    def check(self, output: str | None) -> None:
        if output is None or (Path(output).exists() and not Path(output).is_dir()):
            raise InputError("--format neo4j writes two files: give a folder as --output-file")
        check_parent(output)

    @overrides
    def write(self, results: Results, output: str | None) -> None:
        self.check(output)
        folder = Path(str(output))
        folder.mkdir(exist_ok=True)
        with ExitStack() as stack:
            drafts = [stack.enter_context(replacing(folder / name)) for name in self._FILES]
            nodes, edges = (
                stack.enter_context(draft.open("w", encoding="utf-8", errors="replace", newline=""))
                for draft in drafts
            )
            nodes.write("key:ID,name,type,id,:LABEL\r\n")
            edges.write(":START_ID,:END_ID,:TYPE,relation,name,score:double,")
            edges.write("document,sentences:int[],evidence\r\n")
            for part in parts(results):
                for node in part.new_nodes:
                    nodes.write(
                        _row([*node, ";".join(filter(None, ["Entity", _label(node.type)]))])
                    )
                for edge in part.edges:
                    kind = _label(edge.name).upper() or "RELATED"
                    cells = [edge.head.key, edge.tail.key, kind, edge.relation, edge.name]
                    cells += [str(edge.score), part.document, ";".join(map(str, edge.sentences))]
                    edges.write(_row([*cells, edge.evidence]))


def _label(name: str) -> str:
    return re.sub(r"\W+", "_", name).strip("_")


def _row(cells: Iterable[str]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(cell.replace("\0", "\ufffd") for cell in cells)
    return text.getvalue()
