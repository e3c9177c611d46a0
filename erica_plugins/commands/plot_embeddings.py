"""`allennlp plot-embeddings`."""

import argparse
from itertools import islice

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.errors import InputError
from erica_plugins.modeling.field import document_of
from erica_plugins.pretraining.plots import plot_embeddings
from erica_plugins.relations.reader import DocredReader


@Subcommand.register("plot-embeddings")
class PlotEmbeddings(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(
            self.name, help="Draw t-SNE pictures of entities and relations, encoder by encoder."
        )
        command.add_argument("documents", help="labelled documents, in DocRED's format or ours")
        command.add_argument("encoders", nargs="+", help="names on the model hub, or folders")
        command.add_argument("--output-file", required=True, help="a .png, .svg or .pdf")
        command.add_argument("--max-documents", type=int, default=100, help="how many to read")
        command.add_argument("--points-per-label", type=int, default=100, help="how many to draw")
        command.add_argument("--seed", type=int, default=0, help="for the sample and for t-SNE")
        command.set_defaults(func=_plot)
        return command


def _plot(args: argparse.Namespace) -> None:
    if min(args.max_documents, args.points_per_label) < 1:
        raise InputError("--max-documents and --points-per-label must be at least 1")
    instances = islice(DocredReader().read(args.documents), args.max_documents)
    documents = [document_of(instance) for instance in instances]
    plot_embeddings(args.encoders, documents, args.output_file, args.points_per_label, args.seed)
