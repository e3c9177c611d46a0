"""`allennlp extract`: from files and folders to a knowledge graph."""

import argparse
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.commands.inputs import INPUT_HELP, add_column_options, columns_of
from erica_plugins.commands.query import add_view_options
from erica_plugins.commands.schema_option import add_schema_option
from erica_plugins.errors import InputError
from erica_plugins.export.choice import writer_for, writers
from erica_plugins.export.database import Database
from erica_plugins.export.writer import Writer
from erica_plugins.extraction.extractor import Settings
from erica_plugins.extraction.job import Job
from erica_plugins.extraction.merger import Merger
from erica_plugins.extraction.own_files import is_same_file
from erica_plugins.extraction.run import extract
from erica_plugins.formats.aliases import read_aliases
from erica_plugins.formats.schema import read_schema
from erica_plugins.parallel.runners import RayRunner
from erica_plugins.pretrained import OF_SIZE, SIZES, archive_for


@Subcommand.register("extract")
class Extract(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(self.name, help="Turn documents into a knowledge graph.")
        add = command.add_argument
        add("files", nargs="*", metavar="FILE", help=INPUT_HELP)
        add("--format", choices=list(writers()), help="by default, by the suffix, or jsonl")
        add("--output-file", help="by default, standard output; for neo4j, a folder")
        add("--merge", action="store_true", help="make one graph; a .duckdb output always is")
        add("--aliases", metavar="FILE", help="merge by this CSV too: a row is one entity's names")
        add_view_options(command)
        add_column_options(command)
        add_schema_option(command)
        add("--threshold", type=float, help="the lowest score to keep; by default, the model's")
        add(
            "--size", choices=list(SIZES), default="small", help="base is more accurate, and slower"
        )
        add("--model", default=OF_SIZE, help="the relation model's archive")
        add("--coref-model", default=OF_SIZE, help="the resolver's archive")
        add("--no-coref", action="store_true", help="add no pronouns or descriptions")
        add("--feed-coref", action="store_true", help="let the relation model read those too")
        add("--find-entities", action="store_true", help="even in records that give theirs")
        add("--kb", help="link entities to this knowledge base, from build-kb")
        add("--encoder", help="a folder with the bundled models' encoder, for use with no network")
        add("--partner-encoder", help="the same for the second encoder of the base size")
        add("--ray", action="store_true", help="run on Ray, at RAY_ADDRESS or on this machine")
        add("--workers", type=int, help="with --ray, the most tasks at once")
        add("--cuda-device", type=int, default=-1, help="the GPU's number")
        add("-o", "--overrides", default="", help="JSON for both models' configs")
        command.set_defaults(func=_extract)
        return command


def _extract(args: argparse.Namespace) -> None:
    if not args.files and sys.stdin.isatty():
        raise InputError("give a file or a folder, or pipe text in")
    if args.workers is not None and not args.ray:
        raise InputError("--workers needs --ray; without it, one process uses every core")
    settings = Settings(
        _anywhere(archive_for("relations", args.model, args.size, bool(args.schema))),
        None if args.no_coref else _anywhere(archive_for("coref", args.coref_model, args.size)),
        args.encoder and _anywhere(args.encoder),
        args.threshold,
        args.feed_coref,
        # Ray shows each worker its own GPU as the first.
        min(args.cuda_device, 0) if args.ray else args.cuda_device,
        args.overrides,
        None if args.schema is None else read_schema(args.schema),
        args.partner_encoder and _anywhere(args.partner_encoder),
    )
    writer = writer_for(args.format, args.output_file)
    merger = _merger(args, writer)
    job = Job(settings, args.kb and _anywhere(args.kb), args.find_entities, merger is not None)
    runner = RayRunner(args.workers, use_gpu=args.cuda_device >= 0) if args.ray else None
    with _quiet_logs():
        paths, columns = args.files or ["-"], columns_of(args)
        tally = extract(paths, job, writer, args.output_file, runner, columns, merger)
    summary = f"documents: {tally.documents}, triples: {tally.triples}"
    if merger and merger.summary:
        summary += f"; {merger.summary}"
    if tally.problems:
        raise InputError(f"records that could not be used: {tally.problems}; {summary}")
    if not (tally.documents or (merger and merger.unchanged)):
        raise InputError("the input holds no documents")
    print(summary, file=sys.stderr)


def _merger(args: argparse.Namespace, writer: Writer) -> Merger | None:
    if not (args.merge or args.aliases or isinstance(writer, Database)):
        if args.implied or args.isolated:
            raise InputError("--implied and --isolated need --merge")
        return None
    if args.aliases and args.output_file and is_same_file(args.aliases, args.output_file):
        raise InputError(f"{args.output_file}: is also the aliases file, and would be overwritten")
    aliases = read_aliases(args.aliases) if args.aliases else None
    return Merger(aliases, args.implied, args.isolated, aliases_file=args.aliases)


def _anywhere(path: str) -> str:
    """Workers may run in another folder."""
    return str(Path(path).absolute()) if Path(path).exists() else path


@contextmanager
def _quiet_logs() -> Iterator[None]:
    """Each setting of each model would otherwise be logged, and hide the input's problems."""
    from huggingface_hub.utils import disable_progress_bars

    if not {"ALLENNLP_LOG_LEVEL", "ALLENNLP_DEBUG"} & os.environ.keys():
        disable_progress_bars()
        # It asks the hub's client once, as it loads.
        if loaded := sys.modules.get("transformers.utils.logging"):
            loaded.disable_progress_bar()
        logging.disable(logging.INFO)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
