"""`allennlp compare`: a paired bootstrap test between two resolvers' outputs."""

import argparse
import json

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.commands.score import add_singletons_option
from erica_plugins.coref.bootstrap import compare_files


@Subcommand.register("compare")
class Compare(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(self.name, help="Test whether two resolvers' scores differ.")
        command.add_argument("key", help="the gold clusters")
        command.add_argument("first", help="one system's response")
        command.add_argument("second", help="the other's")
        command.add_argument("--samples", type=int, default=10_000, help="resamples of documents")
        command.add_argument("--seed", type=int, default=0)
        add_singletons_option(command)
        command.set_defaults(func=_compare)
        return command


def _compare(args: argparse.Namespace) -> None:
    result = compare_files(
        args.key, args.first, args.second, args.singletons == "keep", args.samples, args.seed
    )
    print(json.dumps(result, indent=2))
