"""The arguments of the commands that read users' documents."""

import argparse
from pathlib import Path

from erica_plugins.errors import InputError
from erica_plugins.export.choice import is_our_output
from erica_plugins.formats.folders import files_in
from erica_plugins.formats.inputs import is_corpus_folder
from erica_plugins.formats.spreadsheet import Columns

INPUT_HELP = "text, Markdown, PDF, DOCX, HTML, e-mail, CSV, TSV, JSON, a folder, or - for stdin"


def add_column_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--text-column", metavar="NAME", help="the column of a table that holds the documents")
    add("--id-column", metavar="NAME", help="the column that names them; by default, any named id")


def columns_of(args: argparse.Namespace) -> Columns:
    return Columns(args.text_column, args.id_column)


def files_of(args: argparse.Namespace) -> list[str]:
    """The files of `input_file`. The output may not replace one that a folder gave."""
    output = args.output_file and Path(args.output_file).resolve()
    files = []
    for path in args.input_file:
        found = _files(path)
        if Path(path).is_dir() and output in (Path(file).resolve() for file in found):
            raise InputError(
                f"{args.output_file}: is also an input, and would be overwritten; "
                f"remove it, or write outside {path}"
            )
        files += found
    return files


def _files(path: str) -> list[str]:
    """Our earlier outputs are left out, unless a folder holds nothing else."""
    if not Path(path).is_dir() or is_corpus_folder(path):
        return [path]
    files = files_in([path])
    return [file for file in files if not is_our_output(Path(file))] or files
