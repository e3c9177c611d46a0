"""One page that needs no network: the text, the graph and the triples."""

from collections.abc import Iterator
from html import escape

from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.export.graph import document_name
from erica_plugins.export.writer import Results, Writer
from erica_plugins.formats.document_json import to_json

_NOTEBOOK_STYLE = "width: 100%; height: 640px; border: 1px solid #cbd5e1"


@Writer.register("html")
class HtmlView(Writer):
    suffixes = (".html", ".htm")
    # Pages of the first release name no generator.
    signature = (
        r'<!doctype html>.{0,100}<meta name="generator" content="erica-plugins">'
        r"|<!doctype html>.{0,300}script-src 'unsafe-inline'\">\s*<title>Knowledge graph</title>"
    )
    threshold: float | None = None
    """The lowest score that the run kept. Without it, the page goes by the lowest it has."""

    @overrides
    def pieces(self, results: Results) -> Iterator[str]:
        from jinja2 import Environment, PackageLoader

        templates = Environment(loader=PackageLoader(__package__, "view"), autoescape=True)
        documents = ((document_name(result), result) for result in results)
        page = templates.get_template("page.html")
        return page.generate(documents=documents, threshold=self.threshold)


def notebook_view(document: Document) -> str:
    return notebook_page([to_json(document)])


def notebook_page(results: Results) -> str:
    """In a frame, so that its styles and scripts reach no other cell, nor the notebook."""
    page = escape("".join(HtmlView().pieces(results)))
    return (
        f'<div><iframe title="Knowledge graph" sandbox="allow-scripts" style="{_NOTEBOOK_STYLE}" '
        f'srcdoc="{page}"></iframe></div>'
    )
