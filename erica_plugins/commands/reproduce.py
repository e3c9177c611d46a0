"""`allennlp reproduce`: runs one of the paper's tables."""

import argparse
from pathlib import Path

from allennlp.commands import Subcommand
from allennlp.common import logging as allennlp_logging
from overrides import overrides

from erica_plugins.errors import InputError
from erica_plugins.experiments.paper_tables import Table

_LAPTOP_ENCODER = "plain=sentence-transformers/all-MiniLM-L6-v2"


@Subcommand.register("reproduce")
class Reproduce(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(
            self.name, help="Train a table's runs, and print their scores beside the paper's."
        )
        command.add_argument("table", help="such as tables/sentence_relations.jsonnet")
        command.add_argument("-s", "--serialization-dir", required=True, help="holds all the runs")
        command.add_argument(
            "--encoders", nargs="+", default=[_LAPTOP_ENCODER], metavar="LABEL=ENCODER"
        )
        command.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
        command.add_argument("--tasks", nargs="+", default=[], help="by default, all")
        command.add_argument("--fractions", nargs="+", type=float, default=[], help="such as 0.01")
        command.add_argument("--paper", action="store_true", help="the paper's settings and files")
        command.add_argument("-o", "--overrides", default="", help="for each run's config")
        command.set_defaults(func=_reproduce)
        return command


def _reproduce(args: argparse.Namespace) -> None:
    encoders = dict(encoder.partition("=")[::2] for encoder in args.encoders)
    if len(encoders) < len(args.encoders) or not all(encoders.values()):
        raise InputError("--encoders: write each as LABEL=ENCODER, with a label of its own")
    allennlp_logging.FILE_FRIENDLY_LOGGING = True
    table = Table(args.table, args.tasks, args.fractions, args.paper, args.overrides)
    seeds = list(dict.fromkeys(args.seeds))
    print("\n".join(list(table.lines(encoders, seeds, Path(args.serialization_dir)))))
