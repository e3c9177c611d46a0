"""`allennlp build-kb`: a knowledge base from a Wikidata dump or from tables of triples."""

import argparse
import json

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.knowledge.kb.builder import Sources, build_knowledge_base
from erica_plugins.knowledge.kb.database import DEFAULT_MEMORY_MB
from erica_plugins.knowledge.kb.wikidata import WikidataReader

_SOURCES = {
    "wikidata": "Wikidata JSON dumps",
    "triples": "lines of head, relation and tail ids, with tabs between them (Wikidata5M)",
    "entities": "lines of an entity's id, label and aliases, with tabs between them",
    "relations": "lines of a relation's id, label and aliases, with tabs between them",
    "csv": "triples of names, under a header with head, relation and tail",
    "aliases": "CSV rows of a name in the triples, or an id, and then its aliases",
}


@Subcommand.register("build-kb")
class BuildKb(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(self.name, help="Build a knowledge base for build-corpus.")
        command.add_argument("-o", "--output", required=True, help="the DuckDB file to write")
        command.add_argument(
            "--memory-mb",
            type=int,
            default=DEFAULT_MEMORY_MB,
            help="what DuckDB may use before it spills to disk",
        )
        sources = command.add_argument_group("sources, each plain, .gz or .bz2")
        for name, content in _SOURCES.items():
            sources.add_argument(
                f"--{name}", nargs="+", action="extend", default=[], metavar="FILE", help=content
            )
        dumps = command.add_argument_group("Wikidata dumps")
        dumps.add_argument("--language", default="en", help="of names and Wikipedia titles")
        dumps.add_argument(
            "--wikipedia-only", action="store_true", help="leave out items with no Wikipedia page"
        )
        dumps.add_argument(
            "--allow-cut-off", action="store_true", help="use a dump that ends too early"
        )
        command.set_defaults(func=_build)
        return command


def _build(args: argparse.Namespace) -> None:
    statistics = build_knowledge_base(
        Sources(**{name: getattr(args, name) for name in _SOURCES}),
        args.output,
        WikidataReader(args.language, args.wikipedia_only, args.allow_cut_off),
        args.memory_mb,
    )
    print(json.dumps(statistics, indent=2))
