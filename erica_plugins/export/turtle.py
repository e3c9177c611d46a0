"""RDF in Turtle. It is written as it goes, where rdflib would hold the whole graph."""

import json
import re
from collections.abc import Iterator
from urllib.parse import quote

from overrides import overrides

from erica_plugins.export.graph import Edge, Node, parts
from erica_plugins.export.writer import Results, Writer

_PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "prov": "http://www.w3.org/ns/prov#",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "erica": "urn:erica:",
}


@Writer.register("turtle")
class Turtle(Writer):
    """Each triple is asserted, and described by an `rdf:Statement` with its source and score."""

    suffixes = (".ttl",)

    @overrides
    def pieces(self, results: Results) -> Iterator[str]:
        yield "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in _PREFIXES.items())
        named: set[str] = set()
        for part in parts(results):
            document = _own("document", part.key)
            yield f"\n{document} rdfs:label {_text(part.document)} .\n"
            for node in part.new_nodes:
                kind = f" ; a {_own('type', node.type)}" if node.type else ""
                yield f"{_entity(node)} rdfs:label {_text(node.name)}{kind} .\n"
            for edge in part.edges:
                head, relation, tail = _entity(edge.head), _property(edge), _entity(edge.tail)
                if relation not in named:
                    named.add(relation)
                    yield f"{relation} rdfs:label {_text(edge.name)} .\n"
                yield (
                    f"{head} {relation} {tail} .\n"
                    f"[] a rdf:Statement ; rdf:subject {head} ; rdf:predicate {relation} ;"
                    f" rdf:object {tail} ;\n    prov:wasDerivedFrom {document} ;"
                    f" erica:score {edge.score:.4f} ;\n"
                    f"    erica:evidence {_text(edge.evidence)} .\n"
                )


def _entity(node: Node) -> str:
    return f"wd:{node.id}" if re.fullmatch("Q[0-9]+", node.id) else _own("entity", node.key)


def _property(edge: Edge) -> str:
    is_wikidata = re.fullmatch("P[0-9]+", edge.relation)
    return f"wdt:{edge.relation}" if is_wikidata else _own("relation", edge.relation)


def _own(kind: str, name: str) -> str:
    return f"<urn:erica:{kind}:{quote(name, safe='', errors='replace')}>"


def _text(value: str) -> str:
    """Each escape of JSON is one of Turtle's too."""
    return json.dumps(value, ensure_ascii=False)
