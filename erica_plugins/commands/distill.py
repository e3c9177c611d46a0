"""`allennlp distill`: multi-task reinforcement learning, from reward data to Coref-Distill."""

import argparse
import json

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.experiments.distillation import distill


@Subcommand.register("distill")
class Distill(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(
            self.name, help="Tune a resolver on each reward, average those, and tune once more."
        )
        command.add_argument("config", help="such as training_configs/coref_rl.jsonnet")
        command.add_argument(
            "--rewards", nargs="+", required=True, help="reward configs to train, or archives"
        )
        command.add_argument("-s", "--serialization-dir", required=True, help="holds all the runs")
        command.add_argument("-o", "--overrides", default="", help="for the resolver's config")
        command.set_defaults(func=_distill)
        return command


def _distill(args: argparse.Namespace) -> None:
    archives = distill(args.config, args.rewards, args.serialization_dir, args.overrides)
    print(json.dumps(archives, indent=2))
