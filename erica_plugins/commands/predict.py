"""`allennlp predict`, with errors that name the record and an output file that is whole."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from typing import IO, Any

from allennlp.commands import Subcommand, predict
from allennlp.common import logging as allennlp_logging
from more_itertools import chunked
from overrides import overrides

from erica_plugins.commands.inputs import INPUT_HELP, add_column_options, columns_of, files_of
from erica_plugins.commands.schema_option import add_schema_option, with_schema
from erica_plugins.errors import InputError, located
from erica_plugins.files import replacing
from erica_plugins.modeling.predictor import DocumentPredictor, Json, RecordPredictor
from erica_plugins.parallel.overlap import overlapped


@Subcommand.register("predict", exist_ok=True)
class Predict(predict.Predict):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = super().add_subparser(parser)
        files = next(action for action in command._actions if action.dest == "input_file")
        files.nargs, files.help = "+", f"for relations and coreference, {INPUT_HELP}"
        add_column_options(command)
        add_schema_option(command)
        command.set_defaults(func=_predict)
        return command


def _predict(args: argparse.Namespace) -> None:
    if args.silent and not args.output_file:
        raise InputError("--silent without --output-file would write the results nowhere")
    if args.batch_size < 1:
        raise InputError(f"--batch-size is {args.batch_size}: it must be at least 1")
    allennlp_logging.FILE_FRIENDLY_LOGGING = args.file_friendly_logging
    predictor = predict._get_predictor(with_schema(args))
    reads_documents = isinstance(predictor, DocumentPredictor)
    if not reads_documents and (len(args.input_file) > 1 or any(columns_of(args))):
        raise InputError("this model reads one file of its own records, and takes no column names")
    paths = files_of(args) if reads_documents else args.input_file
    with ExitStack() as stack:
        draft = args.output_file and stack.enter_context(replacing(args.output_file))
        if not isinstance(predictor, RecordPredictor):
            predict._PredictManager(
                predictor,
                paths[0],
                str(draft) if draft else None,
                args.batch_size,
                not args.silent,
                args.use_dataset_reader,
                args.multitask_head,
            ).run()
            return
        files: list[IO[str]] = [] if args.silent else [sys.stdout]
        if draft:
            files.append(stack.enter_context(draft.open("w", encoding="utf-8")))
        inputs = chain.from_iterable(predictor.read_input(p, columns_of(args)) for p in paths)
        for text in predictor.dump_file(_outputs(predictor, inputs, args.batch_size)):
            for file in files:
                file.write(text)
                file.flush()


def _outputs(
    predictor: RecordPredictor, inputs: Iterator[tuple[str, Any]], batch_size: int
) -> Iterator[Json]:
    def predict_batch(batch: list[tuple[str, Any]]) -> list[Json]:
        places, documents = zip(*batch, strict=True)
        with located(places[0] if len(batch) == 1 else f"the batch from {places[0]}"):
            return predictor.predict_documents(documents)

    return chain.from_iterable(overlapped(predict_batch, chunked(inputs, batch_size)))
