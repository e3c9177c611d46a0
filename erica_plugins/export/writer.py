"""What a format of `allennlp extract` is."""

import bz2
import gzip
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from allennlp.common import Registrable
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.errors import InputError
from erica_plugins.files import open_text, replacing
from erica_plugins.formats.results import from_result, to_result
from erica_plugins.graph.parts import fact_json
from erica_plugins.graph.view import Answer, Graph

Results = Iterable[dict[str, Any]]
"""Documents in our JSON."""

COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open}


class Writer(Registrable):
    """A format that is made from our JSON. It needs only `pieces`."""

    suffixes: tuple[str, ...] = ()
    """Those of the output files that choose it."""
    signature: str | None = None
    """A regular expression for the start of its files, and of no others."""
    file_encoding = "utf-8"

    def pieces(self, results: Results) -> Iterator[str]:
        """The text of the output."""
        raise NotImplementedError

    def check(self, output: str | None) -> None:
        """Refuses an output that could not be written, before any work is done."""
        if output and (Path(output).is_dir() or output.endswith(("/", "\\"))):
            raise InputError(f"{output}: is a folder, and only --format neo4j writes one")
        check_parent(output)

    def files(self, output: str) -> list[Path]:
        """Those that it would replace."""
        return [Path(output)]

    def wrote(self, path: Path, start: str) -> bool:
        """Whether a file that starts so is an earlier output."""
        return bool(self.signature and re.match(self.signature, start, re.DOTALL))

    def write(self, results: Results, output: str | None) -> None:
        """In UTF-8, whatever the locale."""
        self._write_text(self.pieces(results), output)

    def write_documents(self, documents: Iterable[Document], output: str | None) -> None:
        self.write(map(to_result, documents), output)

    def write_graph(self, graph: Graph, output: str | None) -> None:
        """By default, as the graph's documents: entities with the same `id` are one node."""
        self.write(graph.results(), output)

    def _write_text(self, pieces: Iterable[str], output: str | None) -> None:
        with ExitStack() as stack:
            file = sys.stdout.buffer
            if output is not None:
                opener = COMPRESSORS.get(Path(output).suffix.lower(), open)
                draft = stack.enter_context(replacing(output))
                file = stack.enter_context(opener(draft, "wb"))
                if draft.is_file():
                    file.write("".encode(self.file_encoding))
            for piece in pieces:
                file.write(piece.encode(errors="replace"))
            file.flush()


class DocumentWriter(Writer):
    """A format that is made from `Document`s, or from a merged graph's entities and facts."""

    def document_pieces(self, documents: Iterable[Document]) -> Iterator[str]:
        raise NotImplementedError

    def graph_pieces(self, graph: Graph) -> Iterator[str]:
        return self.document_pieces(graph.documents())

    @overrides
    def pieces(self, results: Results) -> Iterator[str]:
        return self.document_pieces(map(from_result, results))

    @overrides
    def write_documents(self, documents: Iterable[Document], output: str | None) -> None:
        self._write_text(self.document_pieces(documents), output)

    @overrides
    def write_graph(self, graph: Graph, output: str | None) -> None:
        self._write_text(self.graph_pieces(graph), output)


def check_parent(output: str | None) -> None:
    if output and not Path(output).parent.is_dir():
        raise InputError(f"{output}: the folder {Path(output).parent} does not exist")


@Writer.register("jsonl")
class JsonLines(Writer):
    """A document on each line, or for a query's answer a fact."""

    suffixes = (".jsonl", ".ndjson", ".json")
    signature = r'\{"(id|title|text|fact)": '

    @overrides
    def pieces(self, results: Results) -> Iterator[str]:
        return (json.dumps(result) + "\n" for result in results)

    @overrides
    def write_graph(self, graph: Graph, output: str | None) -> None:
        is_answer = isinstance(graph, Answer)
        self.write(map(fact_json, graph.facts()) if is_answer else graph.results(), output)

    @overrides
    def wrote(self, path: Path, start: str) -> bool:
        """Users' own records start in the same way, so every line must be one of ours."""
        if not super().wrote(path, start):
            return False
        with open_text(path) as file:
            return all(map(_is_our_line, file))


def _is_our_line(line: str) -> bool:
    try:
        record = json.loads(line)
        is_result = record.keys() >= {"text", "sentences", "entities", "relations"} and all(
            "score" in triple for triple in record["relations"]
        )
        is_fact = record.keys() >= {"fact", "head", "tail", "sources"}
    except (ValueError, RecursionError, AttributeError, TypeError):
        return False
    return (is_result or is_fact) and json.dumps(record) == line.rstrip("\n")
