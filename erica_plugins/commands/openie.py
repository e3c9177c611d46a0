"""`allennlp openie`: open triples from text."""

import argparse
import json
import sys
from contextlib import ExitStack
from itertools import chain

from allennlp.commands import Subcommand
from overrides import overrides

from erica_plugins.commands.inputs import INPUT_HELP, add_column_options, columns_of, files_of
from erica_plugins.errors import located
from erica_plugins.files import replacing
from erica_plugins.formats.docred import from_docred, is_docred
from erica_plugins.formats.document_json import from_json, to_json
from erica_plugins.formats.inputs import read_inputs
from erica_plugins.formats.language import warn_unless_english
from erica_plugins.text.openie.corenlp import CoreNlpExtractor
from erica_plugins.text.openie.dependency_extractor import DependencyExtractor
from erica_plugins.text.openie.triples import TripleExtractor
from erica_plugins.text.pipelines import DEFAULT_PIPELINE


@Subcommand.register("openie")
class OpenIe(Subcommand):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(self.name, help="Extract open triples from text.")
        command.add_argument("input_file", nargs="+", help=INPUT_HELP)
        command.add_argument("--output-file", help="by default, standard output")
        add_column_options(command)
        add_extractor_options(command)
        command.set_defaults(func=_extract)
        return command


def add_extractor_options(command: argparse.ArgumentParser) -> None:
    choice = command.add_mutually_exclusive_group()
    choice.add_argument("--spacy-pipeline", default=DEFAULT_PIPELINE, help="the parser")
    choice.add_argument("--corenlp", metavar="URL", help="use the CoreNLP server at this address")
    command.add_argument("--timeout", type=float, default=60, help="seconds to wait for CoreNLP")


def extractor_of(args: argparse.Namespace) -> TripleExtractor:
    if args.corenlp is not None:
        return CoreNlpExtractor(args.corenlp, args.timeout)
    return DependencyExtractor(args.spacy_pipeline)


def _extract(args: argparse.Namespace) -> None:
    records = chain.from_iterable(read_inputs(file, columns_of(args)) for file in files_of(args))
    extractor = extractor_of(args)
    with ExitStack() as stack:
        output = sys.stdout
        if args.output_file:
            draft = stack.enter_context(replacing(args.output_file))
            output = stack.enter_context(draft.open("w", encoding="utf-8"))
        for place, record in records:
            with located(place):
                document = from_docred(record) if is_docred(record) else from_json(record)
                warn_unless_english(place, document.text)
                triples = extractor(document.text, document.sentences)
            result = record | to_json(document) | {"triples": [t.to_json() for t in triples]}
            print(json.dumps(result), file=output)
