"""One page that needs no network: the text, the graph and the triples."""

from collections.abc import Iterator

from overrides import overrides

from erica_plugins.export.graph import document_name
from erica_plugins.export.writer import Results, Writer


@Writer.register("html")
class HtmlView(Writer):
    suffixes = (".html", ".htm")

    @overrides
    def pieces(self, results: Results) -> Iterator[str]:
        from jinja2 import Environment, PackageLoader

        templates = Environment(loader=PackageLoader(__package__, "view"), autoescape=True)
        documents = ((document_name(result), result) for result in results)
        return templates.get_template("page.html").generate(documents=documents)
