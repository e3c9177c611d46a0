"""`allennlp check-data`."""

import argparse
import json
from collections import Counter

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.errors import InputError
from erica_plugins.relations.checking import check_files


@Subcommand.register("check-data")
class CheckData(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(
            self.name, help="List every problem in a file of labels, and count the labels."
        )
        command.add_argument(
            "files", nargs="+", metavar="FILE", help="our JSON, DocRED's, or brat's .ann or folder"
        )
        command.set_defaults(func=_check)
        return command


def _check(args: argparse.Namespace) -> None:
    report = check_files(args.files)
    shown = {
        name: dict(value.most_common()) if isinstance(value, Counter) else value
        for name, value in vars(report).items()
    }
    print(json.dumps(shown, indent=2))
    if report.problems:
        raise InputError(f"problems: {len(report.problems)}; the first is {report.problems[0]}")
