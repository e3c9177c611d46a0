"""`allennlp query`: an entity's facts, or the paths between two, from a stored graph."""

import argparse
import sys

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.api import open_graph
from erica_plugins.errors import InputError
from erica_plugins.export.choice import writer_for
from erica_plugins.export.writer import Writer
from erica_plugins.extraction.own_files import is_same_file


@Subcommand.register("query")
class Query(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(
            self.name, help="Ask a stored graph about an entity, or for the paths between two."
        )
        add = command.add_argument
        add("graph", metavar="GRAPH.duckdb", help="from extract --output-file GRAPH.duckdb")
        add("name", nargs="?", metavar="NAME", help="a name or an id; without it, the whole graph")
        add("--relation", action="append", default=[], help="follow only this; may be repeated")
        add(
            "--hops",
            type=int,
            help="how many facts away to go; by default 1, or the fewest to --to",
        )
        add("--to", metavar="NAME", help="give the paths to this entity")
        add("--format", choices=Writer.list_available(), help="by default, by the suffix, or text")
        add("--output-file", help="by default, standard output; for neo4j, a folder")
        add_view_options(command)
        command.set_defaults(func=_query)
        return command


def add_view_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--implied", action="store_true", help="show locations that only follow from other facts")
    add("--isolated", action="store_true", help="show the entities of a graph that have no fact")


def _query(args: argparse.Namespace) -> None:
    if args.output_file and is_same_file(args.graph, args.output_file):
        raise InputError(f"{args.output_file}: is the graph itself, and would be overwritten")
    writer = writer_for(args.format, args.output_file, default="text")
    writer.check(args.output_file)
    graph = open_graph(args.graph).showing(implied=args.implied, isolated=args.isolated)
    answer = graph.query(args.name, relation=args.relation, hops=args.hops, to=args.to)
    writer.write_graph(answer, args.output_file)
    for note in answer.notes:
        print(note, file=sys.stderr)
