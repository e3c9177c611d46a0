"""`allennlp score`: compares a file of predictions with a gold file, with no model."""

import argparse
import json

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.relations.submission import score_submission


@Subcommand.register("score")
class Score(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(self.name, help="Score predictions against a gold file.")
        tasks = command.add_subparsers(title="tasks", dest="task", required=True)

        docred = tasks.add_parser("docred", help="precision, recall, F1 and Ign F1 of relations")
        docred.add_argument("gold", help="labelled documents")
        docred.add_argument("predicted", help="facts with title, h_idx, t_idx and r")
        docred.add_argument("--train", help="the training documents, for Ign F1")
        docred.set_defaults(func=_score_docred)
        return command


def _score_docred(args: argparse.Namespace) -> None:
    print(json.dumps(score_submission(args.gold, args.predicted, args.train), indent=2))
