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

from erica_plugins.errors import InputError
from erica_plugins.export.writer import Writer
from erica_plugins.extraction.extractor import Settings
from erica_plugins.extraction.job import Job
from erica_plugins.extraction.run import extract
from erica_plugins.parallel.runners import RayRunner


@Subcommand.register("extract")
class Extract(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(self.name, help="Turn documents into a knowledge graph.")
        add = command.add_argument
        add(
            "files",
            nargs="*",
            metavar="FILE",
            help="text, Markdown, JSON, a folder, or - for stdin",
        )
        add("--format", choices=Writer.list_available(), help="by default, by the suffix, or jsonl")
        add("--output-file", help="by default, standard output; for neo4j, a folder")
        add("--threshold", type=float, help="the lowest score to keep; by default, the model's")
        add("--model", default="pretrained:relations", help="the relation model's archive")
        add("--coref-model", default="pretrained:coref", help="the resolver's archive")
        add("--no-coref", action="store_true", help="add no pronouns or descriptions")
        add("--feed-coref", action="store_true", help="let the relation model read those too")
        add("--find-entities", action="store_true", help="even in records that give theirs")
        add("--kb", help="link entities to this knowledge base, from build-kb")
        add("--encoder", help="a folder with the bundled models' encoder, for use with no network")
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
        _anywhere(args.model),
        None if args.no_coref else _anywhere(args.coref_model),
        args.encoder and _anywhere(args.encoder),
        args.threshold,
        args.feed_coref,
        args.cuda_device,
        args.overrides,
    )
    job = Job(settings, args.kb and _anywhere(args.kb), args.find_entities)
    runner = RayRunner(args.workers) if args.ray else None
    with _quiet_logs():
        tally = extract(args.files or ["-"], job, _writer(args), args.output_file, runner)
    summary = f"documents: {tally.documents}, triples: {tally.triples}"
    if tally.problems:
        raise InputError(f"records that could not be used: {tally.problems}; {summary}")
    if not tally.documents:
        raise InputError("the input holds no documents")
    print(summary, file=sys.stderr)


def _writer(args: argparse.Namespace) -> Writer:
    suffix = Path(args.output_file or "").suffix.lower()
    writers = {name: Writer.by_name(name)() for name in Writer.list_available()}
    suited = next((name for name, writer in writers.items() if suffix in writer.suffixes), "jsonl")
    return writers[args.format or suited]


def _anywhere(path: str) -> str:
    """Workers may run in another folder."""
    return str(Path(path).absolute()) if Path(path).exists() else path


@contextmanager
def _quiet_logs() -> Iterator[None]:
    """Each setting of each model would otherwise be logged, and hide the input's problems."""
    from transformers.utils.logging import disable_progress_bar

    if not {"ALLENNLP_LOG_LEVEL", "ALLENNLP_DEBUG"} & os.environ.keys():
        disable_progress_bar()
        logging.disable(logging.INFO)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
