"""`allennlp build-corpus`: documents for pre-training, labelled by a knowledge base."""

import argparse
import json
from dataclasses import fields

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.knowledge.corpus.builder import build_corpus
from erica_plugins.knowledge.corpus.settings import CorpusSettings
from erica_plugins.parallel.runners import LocalRunner, RayRunner

_SIZES = {
    "min_words": "drop documents with fewer words",
    "min_entities": "drop documents with fewer entities",
    "min_triples": "drop documents with fewer triples",
    "max_words": "cut articles into documents of at most this many words",
    "shard_characters": "how much input goes into a shard",
}


@Subcommand.register("build-corpus")
class BuildCorpus(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(self.name, help="Label text with a knowledge base's triples.")
        command.add_argument(
            "inputs",
            nargs="+",
            metavar="INPUT",
            help="files or folders of MediaWiki XML, wikitext, WikiExtractor output, plain text, "
            "JSON lines or DocRED-format documents",
        )
        command.add_argument("--kb", required=True, help="the file that build-kb wrote")
        command.add_argument("-o", "--output", required=True, help="the corpus's folder")
        command.add_argument(
            "--exclude",
            nargs="+",
            action="extend",
            default=[],
            metavar="FILE",
            help="evaluation files, whose documents and entity pairs are left out",
        )
        command.add_argument(
            "--workers", type=int, help="processes; when not given, all cores up to 8, or all Ray's"
        )
        command.add_argument("--ray", action="store_true", help="run on Ray Data")
        _add_settings(command)
        command.set_defaults(func=_build)
        return command


def _add_settings(command: argparse.ArgumentParser) -> None:
    defaults = CorpusSettings()
    entities = command.add_argument_group("entities")
    source = entities.add_mutually_exclusive_group()
    source.add_argument(
        "--spacy-pipeline", default=defaults.spacy_pipeline, help="its name or its folder"
    )
    source.add_argument(
        "--entity-model",
        metavar="ARCHIVE",
        help="use the entities of a relation model, such as pretrained:relations",
    )
    entities.add_argument(
        "--replace-entities",
        action="store_true",
        help="find entities also in documents that come with their own",
    )
    sizes = command.add_argument_group("sizes")
    for name, effect in _SIZES.items():
        flag = f"--{name.replace('_', '-')}"
        sizes.add_argument(
            flag, type=int, default=getattr(defaults, name), metavar="N", help=effect
        )


def _build(args: argparse.Namespace) -> None:
    settings = CorpusSettings(**{f.name: getattr(args, f.name) for f in fields(CorpusSettings)})
    runner = RayRunner(args.workers) if args.ray else LocalRunner(args.workers)
    statistics = build_corpus(args.inputs, args.kb, args.output, args.exclude, settings, runner)
    print(json.dumps(statistics, indent=2))
