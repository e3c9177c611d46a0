"""`allennlp export-encoder`."""

import argparse

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.archives.encoder_export import export_encoder


@Subcommand.register("export-encoder")
class ExportEncoder(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(
            self.name, help="Write a model's encoder as a folder that transformers loads."
        )
        command.add_argument("archive", help="a model archive")
        command.add_argument("folder", help="a new or empty folder")
        command.add_argument(
            "-o", "--overrides", default="", help="changes to the archive's config"
        )
        command.set_defaults(func=lambda a: export_encoder(a.archive, a.folder, a.overrides))
        return command
