"""`allennlp evaluate`, with `--schema`."""

import argparse

from allennlp.commands import Subcommand, evaluate
from overrides import overrides

from erica_plugins.commands.schema_option import add_schema_option, with_schema


@Subcommand.register("evaluate", exist_ok=True)
class Evaluate(evaluate.Evaluate):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = super().add_subparser(parser)
        add_schema_option(command)
        run = command.get_default("func")
        command.set_defaults(func=lambda args: run(with_schema(args)))
        return command
