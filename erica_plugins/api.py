"""What `allennlp extract` and `allennlp query` do with documents, for Python."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from erica_plugins.document import Document
from erica_plugins.errors import InputError
from erica_plugins.export import network
from erica_plugins.files import StrPath
from erica_plugins.formats import document_json
from erica_plugins.formats.aliases import aliases_of, read_aliases
from erica_plugins.graph import store
from erica_plugins.graph.database import opened
from erica_plugins.graph.parts import fact_json, node_json
from erica_plugins.graph.view import Answer, Graph

if TYPE_CHECKING:
    from networkx import MultiDiGraph

Documents = Document | Iterable[Document]


def merge(
    documents: Documents,
    path: StrPath | None = None,
    *,
    aliases: StrPath | Mapping[str, Iterable[str]] | None = None,
) -> Graph:
    """One graph of the documents.

    - `path`: a DuckDB file to make or add to; by default, a temporary one.
    - `aliases`: an aliases file, or each name's other names. A stored graph keeps its last ones.
    """
    if isinstance(aliases, Mapping):
        return store.merge(_each(documents), path, aliases_of(aliases))
    return store.merge(_each(documents), path, None if aliases is None else read_aliases(aliases))


def open_graph(path: StrPath) -> Graph:
    with opened(Path(path)):
        return Graph(Path(path).absolute())


def write(
    content: Documents | Graph, path: StrPath | None = None, *, format: str | None = None
) -> None:
    """In `format`, or as the suffix of `path` says. With no `path`, to standard output."""
    from erica_plugins.export.choice import writer_for

    output = None if path is None else os.fspath(path)
    writer = writer_for(format, output)
    writer.check(output)
    if isinstance(content, Graph):
        writer.write_graph(content, output)
    else:
        writer.write_documents(_each(content), output)


def to_json(content: Document | Graph) -> dict[str, Any]:
    """A document in our JSON, or the `entities` and `facts` of a graph."""
    if isinstance(content, Document):
        return document_json.to_json(content)
    if not isinstance(content, Graph):
        raise InputError(f"expected a Document or a Graph, got {type(content).__name__}")
    result: dict[str, Any] = {
        "entities": list(map(node_json, content.entities())),
        "facts": list(map(fact_json, content.facts())),
    }
    if isinstance(content, Answer) and content.paths:
        result["paths"] = list(map(list, content.paths))
    return result


def to_networkx(content: Documents | Graph) -> "MultiDiGraph":
    """With the ids and attributes of the GraphML export."""
    if isinstance(content, Graph):
        return network.network_of(network.graph_elements(content))
    return network.network_of(network.document_elements(_each(content)))


def _each(documents: Any) -> Iterator[Document]:
    is_several = isinstance(documents, Iterable) and not isinstance(documents, str | Mapping)
    for index, document in enumerate(documents if is_several else [documents]):
        if not isinstance(document, Document):
            raise InputError(
                f"documents[{index}]: expected a Document, got {type(document).__name__}"
            )
        yield document
