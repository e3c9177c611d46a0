"""`allennlp average`."""

import argparse

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.archives.averaging import average_archives


@Subcommand.register("average")
class Average(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(self.name, help="Interpolate the weights of model archives.")
        command.add_argument("archives", nargs="+", help="with the same vocabulary and shapes")
        command.add_argument(
            "-o", "--output", "--output-file", required=True, help="the .tar.gz to write"
        )
        command.add_argument("--weights", nargs="+", type=float, help="by default, all equal")
        command.set_defaults(func=lambda a: average_archives(a.archives, a.output, a.weights))
        return command
