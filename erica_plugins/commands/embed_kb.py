"""`allennlp embed-kb`: entity vectors for the reward models."""

import argparse
import json

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.errors import InputError
from erica_plugins.knowledge.kb.base import KnowledgeBase
from erica_plugins.knowledge.vectors.biggraph import read_biggraph
from erica_plugins.knowledge.vectors.embeddings import write_embeddings
from erica_plugins.knowledge.vectors.graph_training import GraphTraining
from erica_plugins.rewards.examples import read_examples


@Subcommand.register("embed-kb")
class EmbedKb(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(self.name, help="Train or import vectors for entities.")
        command.add_argument("-o", "--output", required=True, help="the folder to write")
        command.add_argument("--kb", help="a knowledge base from build-kb")
        command.add_argument(
            "--biggraph", metavar="TSV", help="import these; with --kb, only those of its entities"
        )
        training = command.add_argument_group("training, if there is no --biggraph")
        training.add_argument(
            "--exclude", nargs="+", default=[], metavar="FILE", help="reward examples to leave out"
        )
        for name in ("dimension", "epochs", "seed"):
            training.add_argument(f"--{name}", type=int, default=getattr(GraphTraining, name))
        command.set_defaults(func=_embed)
        return command


def _embed(args: argparse.Namespace) -> None:
    if args.biggraph:
        if args.exclude:
            raise InputError(
                "--exclude cannot take triples out of vectors that are already trained"
            )
        about = write_embeddings(args.output, read_biggraph(args.biggraph, _entities(args.kb)))
    elif args.kb:
        train = GraphTraining(args.dimension, args.epochs, args.seed)
        excluded = {example.ids() for path in args.exclude for example in read_examples(path)}
        with KnowledgeBase(args.kb) as base:
            triples = (triple for triple in base.triples() if triple not in excluded)
            about = write_embeddings(args.output, train(triples))
    else:
        raise InputError("give --kb to train vectors, or --biggraph to import them")
    print(json.dumps(about, indent=2))


def _entities(path: str | None) -> set[str] | None:
    if path is None:
        return None
    with KnowledgeBase(path) as base:
        return {id_ for head, _, tail in base.triples() for id_ in (head, tail)}
