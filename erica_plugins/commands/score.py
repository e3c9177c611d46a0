"""`allennlp score`: compares a file of predictions with a gold file, with no model."""

import argparse
import json

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.coref.pairing import score_files
from erica_plugins.relations.evaluation.submission import score_submission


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

        coref = tasks.add_parser("coref", help="MUC, B-cubed, CEAFe and their mean")
        coref.add_argument("key", help="the gold clusters: a file or a folder")
        coref.add_argument("response", help="the predicted clusters, on the same words")
        add_singletons_option(coref)
        coref.set_defaults(func=_score_coref)
        return command


def add_singletons_option(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--singletons",
        choices=["keep", "drop"],
        default="keep",
        help="clusters of one mention, in key and response (default: keep)",
    )


def _score_coref(args: argparse.Namespace) -> None:
    print(json.dumps(score_files(args.key, args.response, args.singletons == "keep"), indent=2))


def _score_docred(args: argparse.Namespace) -> None:
    print(json.dumps(score_submission(args.gold, args.predicted, args.train), indent=2))
