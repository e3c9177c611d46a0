"""GraphML, for Gephi, Cytoscape and NetworkX. It is written as it goes."""

import re
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape, quoteattr

from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.export import network
from erica_plugins.export.writer import DocumentWriter, Writer
from erica_plugins.graph.view import Graph

_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
"""
_TYPES = {str: "string", float: "double", int: "int", bool: "boolean"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@Writer.register("graphml")
class GraphMl(DocumentWriter):
    suffixes = (".graphml",)
    signature = re.escape(f'{_OPENING}<key id="node_label" for="node"')

    @overrides
    def document_pieces(self, documents: Iterable[Document]) -> Iterator[str]:
        return _file(network.ATTRIBUTES, network.document_elements(documents))

    @overrides
    def graph_pieces(self, graph: Graph) -> Iterator[str]:
        return _file(network.MERGED_ATTRIBUTES, network.graph_elements(graph))


def _file(keys: dict[str, dict[str, type]], elements: Iterable[network.Element]) -> Iterator[str]:
    yield _OPENING
    for owner, names in keys.items():
        for name, kind in names.items():
            yield f'<key id="{owner}_{name}" for="{owner}" attr.name="{name}"'
            yield f' attr.type="{_TYPES[kind]}"/>\n'
    yield '<graph edgedefault="directed">\n'
    yield from map(_element, elements)
    yield "</graph>\n</graphml>\n"


def _element(element: network.Element) -> str:
    owner = "edge" if element.ends else "node"
    opening = "".join(
        f" {name}={quoteattr(value)}"
        for name, value in zip(
            ("id", "source", "target"), (element.id, *element.ends), strict=False
        )
    )
    data = "".join(
        f'<data key="{owner}_{name}">{_text(value)}</data>'
        for name, value in element.attributes.items()
    )
    return _NOT_IN_XML.sub("\ufffd", f"<{owner}{opening}>{data}</{owner}>\n")


def _text(value: object) -> str:
    # A parser would read a bare carriage return as a line feed.
    return str(value).lower() if isinstance(value, bool) else escape(str(value), {"\r": "&#13;"})
