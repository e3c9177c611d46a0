"""`allennlp build-rewards`: the training sets of the reward models."""

import argparse
import json
from dataclasses import fields

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.commands.openie import add_extractor_options, extractor_of
from erica_plugins.rewards.sets import RewardSettings, build_reward_sets

_HELP = {
    "triples": "how many to sample from the knowledge base",
    "spellings": "how many of its relation's names each of those is written with",
    "summary_words": "how much of the start of each article is read",
    "dev_share": "the share of entity pairs kept for validation",
    "seed": "for the sample and the negatives",
}


@Subcommand.register("build-rewards")
class BuildRewards(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(self.name, help="Build the sets of the reward models.")
        command.add_argument("articles", nargs="+", help="files or folders, as for build-corpus")
        command.add_argument("--kb", required=True, help="a knowledge base from build-kb")
        command.add_argument("-o", "--output", required=True, help="the folder to write")
        command.add_argument(
            "--test",
            nargs=2,
            default=[],
            metavar=("TRUE", "FALSE"),
            help="tab-separated triples of ids, for kg/test.jsonl",
        )
        for field in fields(RewardSettings):
            command.add_argument(
                "--" + field.name.replace("_", "-"),
                type=type(field.default),
                default=field.default,
                help=_HELP[field.name],
            )
        add_extractor_options(command)
        command.set_defaults(func=_build)
        return command


def _build(args: argparse.Namespace) -> None:
    settings = RewardSettings(**{name: getattr(args, name) for name in _HELP})
    extractor = extractor_of(args)
    about = build_reward_sets(args.articles, args.kb, args.output, extractor, settings, args.test)
    print(json.dumps(about, indent=2))
