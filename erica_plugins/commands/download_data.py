"""`allennlp download-data`."""

import argparse
import sys
from pathlib import Path

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.errors import InputError
from erica_plugins.experiments.downloads.catalogue import BY_HAND, PUBLIC
from erica_plugins.experiments.downloads.fetching import fetch


@Subcommand.register("download-data")
class DownloadData(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(self.name, help="Fetch a public data set from its publisher.")
        command.add_argument("name", type=str.lower, choices=[*PUBLIC, *BY_HAND])
        command.add_argument("--output", default="data", help="the set gets a folder in this one")
        command.add_argument("--mirror", metavar="URL", help="fetch the same files from here")
        command.add_argument("--hashes", metavar="FILE", help="an earlier SHA256SUMS to check by")
        command.set_defaults(func=_download)
        return command


def _download(args: argparse.Namespace) -> None:
    if args.name in BY_HAND:
        raise InputError(f"{args.name} {BY_HAND[args.name]}")
    data, folder = PUBLIC[args.name], Path(args.output, args.name)
    fetch(data, folder, args.mirror, args.hashes)
    print(f"{data.credit}. {data.note}".strip(), file=sys.stderr)
    print(folder)
