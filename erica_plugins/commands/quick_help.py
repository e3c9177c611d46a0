"""Answers `allennlp --help` without importing PyTorch. A test keeps the list in step."""

import argparse
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

COMMANDS = {
    "extract": "Turn documents into a knowledge graph.",
    "query": "Ask a stored graph about an entity, or for the paths between two.",
    "train": "Train a model.",
    "evaluate": "Evaluate a model on a data set.",
    "predict": "Use a trained model to make predictions.",
    "check-data": "List every problem in a file of labels, and count the labels.",
    "download-data": "Fetch a public data set from its publisher.",
    "score": "Score predictions against a gold file.",
    "compare": "Test whether one resolver's output is better than another's.",
    "reproduce": "Train a table's runs, and print their scores beside the paper's.",
    "build-kb": "Build a knowledge base.",
    "build-corpus": "Label text from a knowledge base, for pre-training.",
    "export-encoder": "Write an archive's encoder as a folder.",
    "plot-embeddings": "Draw maps of entities and relations.",
    "slim-archive": "Copy an archive in half precision, without its pretrained encoder.",
    "openie": "Extract open triples from text.",
    "embed-kb": "Make entity vectors for a knowledge base.",
    "build-rewards": "Build the data of the reward models.",
    "average": "Average the weights of archives.",
    "distill": "Tune a resolver on each reward, average those, and tune once more.",
    "build-vocab": "Build a vocabulary from a config.",
    "cached-path": "Cache remote files.",
    "count-instances": "Count the training instances of a config.",
    "diff": "Compare two checkpoints.",
    "find-lr": "Find a range of learning rates.",
    "print-results": "Print the results of training runs.",
    "test-install": "Test AllenNLP's installation.",
}


def answer_help(arguments: Sequence[str]) -> bool:
    """Whether it printed the help. Only AllenNLP itself can list another plugin's commands."""
    if list(arguments) not in ([], ["-h"], ["--help"]) or has_other_plugins():
        return False
    parser = argparse.ArgumentParser("allennlp", description="Run AllenNLP")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="Commands", metavar="")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.print_help()
    return True


def has_other_plugins() -> bool:
    lists = Path(".allennlp_plugins"), Path.home() / ".allennlp" / "plugins"
    listed = {name for path in lists if path.is_file() for name in path.read_bytes().split()}
    installed = map(find_spec, ("allennlp_semparse", "allennlp_server"))
    return bool(listed - {b"erica_plugins"}) or any(installed)
