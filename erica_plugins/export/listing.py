"""Facts with their sentences as plain text, for a terminal or the context of a language model."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.export.graph import parts
from erica_plugins.export.writer import DocumentWriter, Writer
from erica_plugins.graph.parts import Fact, Node, Source
from erica_plugins.graph.view import Answer, Graph

# A document's control characters would otherwise reach the terminal.
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


@Writer.register("text")
class Listing(DocumentWriter):
    signature = r"(([^\n]*\bid \S+\)[^\n]*|Path: [^\n]*)?\n)*[^\n]+--> [^\n]+\)\n    \["

    @overrides
    def document_pieces(self, documents: Iterable[Document]) -> Iterator[str]:
        for part in parts(documents):
            for edge in part.edges:
                yield _line(
                    f"{edge.head.name} --{edge.name}--> {edge.tail.name} ({edge.score:.2f})"
                )
                yield _source(Source(part.document, None, None, edge.evidence, edge.score))

    @overrides
    def graph_pieces(self, graph: Graph) -> Iterator[str]:
        if isinstance(graph, Answer) and graph.asked:
            yield from map(_entity, graph.asked)
            yield from _paths(graph)
            yield "\n"
        linked = set()
        for fact in graph.facts():
            linked |= {fact.head.id, fact.tail.id}
            remark = f"{fact.score:.2f}{', implied' if fact.implied else ''}"
            yield _line(f"{fact.head.name} --{fact.name}--> {fact.tail.name} ({remark})")
            yield from map(_source, fact.sources)
        if not linked:
            yield "No facts found.\n"
        if graph.isolated:
            yield from (_entity(node) for node in graph.entities() if node.id not in linked)


def _entity(node: Node) -> str:
    others = "; ".join(name for name in node.names if name != node.name)
    details = ", ".join(filter(None, [node.type, node.value, f"id {node.id}"]))
    return _line(f"{node.name} ({details}){others and f', also: {others}'}")


def _paths(answer: Answer) -> Iterator[str]:
    if not answer.paths:
        return
    steps: dict[tuple[str, str], Fact] = {}
    for fact in answer.facts():
        steps.setdefault((fact.head.id, fact.tail.id), fact)
        steps.setdefault((fact.tail.id, fact.head.id), fact)
    names = {node.id: node.name for node in answer.entities()}
    yield "\n"
    for path in answer.paths:
        line = f"Path: {names[path[0]]}"
        for start, end in pairwise(path):
            fact = steps[start, end]
            arrow = f"--{fact.name}-->" if fact.head.id == start else f"<--{fact.name}--"
            line += f" {arrow} {names[end]}"
        yield _line(line)


def _source(source: Source) -> str:
    page = f", page {source.page}" if source.page else ""
    return "    " + _line(f"[{source.document}{page}] {source.text}")


def _line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip() + "\n"
