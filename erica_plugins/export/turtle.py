"""RDF in Turtle. It is written as it goes, where rdflib would hold the whole graph."""

import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.export.graph import parts
from erica_plugins.export.writer import DocumentWriter, Writer
from erica_plugins.graph.parts import Fact, Node, Source
from erica_plugins.graph.view import Graph

_PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "prov": "http://www.w3.org/ns/prov#",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "erica": "urn:erica:",
}
_MERGED_PREFIXES = {
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
_DATE_TYPES = ("xsd:gYear", "xsd:gYearMonth", "xsd:date")


def _declared(prefixes: dict[str, str]) -> str:
    return "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes.items())


@Writer.register("turtle")
class Turtle(DocumentWriter):
    """Each triple is asserted, and described by an `rdf:Statement` with its source and score."""

    suffixes = (".ttl",)
    signature = re.escape(_declared(_PREFIXES))

    @overrides
    def document_pieces(self, documents: Iterable[Document]) -> Iterator[str]:
        yield _declared(_PREFIXES)
        named: set[str] = set()
        for part in parts(documents):
            document = _own("document", part.key)
            yield f"\n{document} rdfs:label {_text(part.document)} .\n"
            for node in part.new_nodes:
                kind = f" ; a {_own('type', node.type)}" if node.type else ""
                yield f"{_entity(node.key)} rdfs:label {_text(node.name)}{kind} .\n"
            for edge in part.edges:
                head, tail = _entity(edge.head.key), _entity(edge.tail.key)
                relation = _property(edge.relation)
                yield _label_once(relation, edge.name, named)
                yield (
                    f"{_statement('[]', head, relation, tail)} ;\n"
                    f"    prov:wasDerivedFrom {document} ; erica:score {edge.score:.4f} ;\n"
                    f"    erica:evidence {_text(edge.evidence)} .\n"
                )

    @overrides
    def graph_pieces(self, graph: Graph) -> Iterator[str]:
        yield _declared(_PREFIXES | _MERGED_PREFIXES) + "\n"
        yield from (_node(node) for node in graph.entities() if graph.isolated or not node.value)
        named: set[str] = set()
        for fact in graph.facts():
            yield "\n" + _label_once(_property(fact.relation), fact.name, named)
            for source in fact.sources:
                yield _label_once(_own("document", source.document), source.document, named)
            # A literal cannot be a subject.
            if fact.head.value and not graph.isolated and fact.head.id not in named:
                named.add(fact.head.id)
                yield _node(fact.head)
            yield _fact(fact)


def _node(node: Node) -> str:
    described = [f"rdfs:label {_text(node.name)}"]
    described += [f"skos:altLabel {_text(name)}" for name in node.names if name != node.name]
    if node.type:
        described.append(f"a {_own('type', node.type)}")
    if node.value:
        described.append(f"rdf:value {_date(node.value)}")
    return f"{_entity(node.id)} {' ; '.join(described)} .\n"


def _fact(fact: Fact) -> str:
    tail = _date(fact.tail.value) if fact.tail.value else _entity(fact.tail.id)
    triple = _entity(fact.head.id), _property(fact.relation), tail
    documents = dict.fromkeys(_own("document", source.document) for source in fact.sources)
    described = [
        _statement(_own("fact", fact.id), *triple),
        f"prov:wasDerivedFrom {', '.join(documents)} ; erica:score {fact.score:.4f}",
        *(["erica:implied true"] if fact.implied else []),
        *map(_source, fact.sources),
    ]
    return " ;\n    ".join(described) + " .\n"


def _source(source: Source) -> str:
    described = [f"erica:document {_own('document', source.document)}"]
    if source.sentence is not None:
        described.append(f"erica:sentence {source.sentence} ; erica:evidence {_text(source.text)}")
    if source.page is not None:
        described.append(f"erica:page {source.page}")
    return f"erica:source [ {' ; '.join(described)} ; erica:score {source.score:.4f} ]"


def _statement(name: str, head: str, relation: str, tail: str) -> str:
    return (
        f"{head} {relation} {tail} .\n"
        f"{name} a rdf:Statement ; rdf:subject {head} ; rdf:predicate {relation} ;"
        f" rdf:object {tail}"
    )


def _label_once(iri: str, label: str, named: set[str]) -> str:
    if iri in named:
        return ""
    named.add(iri)
    return f"{iri} rdfs:label {_text(label)} .\n"


def _entity(key: str) -> str:
    return f"wd:{key}" if re.fullmatch("Q[0-9]+", key) else _own("entity", key)


def _property(relation: str) -> str:
    return f"wdt:{relation}" if re.fullmatch("P[0-9]+", relation) else _own("relation", relation)


def _date(value: str) -> str:
    return f'"{value}"^^{_DATE_TYPES[value.count("-")]}'


def _own(kind: str, name: str) -> str:
    return f"<urn:erica:{kind}:{quote(name, safe='', errors='replace')}>"


def _text(value: str) -> str:
    """Each escape of JSON is one of Turtle's too."""
    return json.dumps(value, ensure_ascii=False)
