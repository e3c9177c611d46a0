"""`allennlp slim-archive`."""

import argparse

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.archives.slimming import slim_archive


@Subcommand.register("slim-archive")
class SlimArchive(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(
            self.name, help="Copy an archive in half precision, without its pretrained encoder."
        )
        command.add_argument("archive", help="a model archive")
        command.add_argument("output", help="the .tar.gz to write")
        command.add_argument(
            "--levels", type=int, help="round each large matrix to so many steps in its deviation"
        )
        command.set_defaults(func=lambda args: slim_archive(args.archive, args.output, args.levels))
        return command
