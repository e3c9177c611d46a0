"""GraphML, for Gephi, Cytoscape and NetworkX. It is written as it goes."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

from overrides import overrides

from erica_plugins.export.graph import parts
from erica_plugins.export.writer import Results, Writer

_KEYS = {
    "node": ["label", "name", "type", "kb_id"],
    "edge": ["label", "relation", "score", "document", "sentences", "evidence"],
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@Writer.register("graphml")
class GraphMl(Writer):
    suffixes = (".graphml",)

    @overrides
    def pieces(self, results: Results) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>\n'
        yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        for owner, names in _KEYS.items():
            for name in names:
                kind = "double" if name == "score" else "string"
                yield f'<key id="{owner}_{name}" for="{owner}" attr.name="{name}"'
                yield f' attr.type="{kind}"/>\n'
        yield '<graph edgedefault="directed">\n'
        for part in parts(results):
            for node in part.new_nodes:
                yield _element("node", [node.name, node.name, node.type, node.id], id=node.key)
            for index, edge in enumerate(part.edges):
                values = [edge.name, edge.relation, str(edge.score), part.document]
                values += [" ".join(map(str, edge.sentences)), edge.evidence]
                ends = {"source": edge.head.key, "target": edge.tail.key}
                yield _element("edge", values, id=f"{part.key}-r{index}", **ends)
        yield "</graph>\n</graphml>\n"


def _element(owner: str, values: list[str], **attributes: str) -> str:
    opening = "".join(f" {name}={quoteattr(value)}" for name, value in attributes.items())
    data = "".join(
        # A parser would read a bare carriage return as a line feed.
        f'<data key="{owner}_{name}">{escape(value, {chr(13): "&#13;"})}</data>'
        for name, value in zip(_KEYS[owner], values, strict=True)
        if value
    )
    return _NOT_IN_XML.sub("\ufffd", f"<{owner}{opening}>{data}</{owner}>\n")
