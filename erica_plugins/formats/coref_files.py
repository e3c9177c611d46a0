"""Reads coreference files of any format. A file's first lines tell which it is."""

from collections.abc import Iterator, Sequence
from glob import glob
from itertools import chain
from pathlib import Path

from more_itertools import before_and_after, peekable

from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath, open_text
from erica_plugins.formats.clusters import Listing
from erica_plugins.formats.conll2012 import BEGIN, read_conll
from erica_plugins.formats.conllu import read_conllu
from erica_plugins.formats.coref_json import from_coref_json
from erica_plugins.formats.gap import is_gap_header, read_gap
from erica_plugins.formats.records import parse_records

_SUFFIXES = ("conll", ".conllu", ".json", ".jsonl", ".jsonlines", ".tsv")


def read_listings(paths: StrPath | Sequence[StrPath]) -> Iterator[Listing]:
    """Each path is a file, a folder or a pattern such as `train/GUM_news_*`."""
    for path in paths if isinstance(paths, list | tuple) else [paths]:
        for file in _files(str(path)):
            yield from _read_file(file)


def read_labelled_listings(paths: StrPath | Sequence[StrPath]) -> Iterator[Listing]:
    listing = None
    for listing in read_listings(paths):
        if listing.document.entities is None and listing.question is None:
            raise InputError(
                f"{listing.place}: clusters: is missing (in our own JSON, entities); "
                "give an empty list if the document has none"
            )
        yield listing
    if listing is None:
        raise InputError(f"{paths}: holds no documents")


def _files(path: str) -> list[str]:
    if Path(path).is_dir():
        files = [
            str(file)
            for file in Path(path).rglob("[!.]*")
            if file.is_file()
            and file.name.lower().removesuffix(".gz").removesuffix(".bz2").endswith(_SUFFIXES)
        ]
        if not files:
            raise InputError(f"{path}: no file's name in it ends in {', '.join(_SUFFIXES)}")
        return sorted(files)
    if path == "-" or Path(path).exists():
        return [path]
    if not (files := glob(path)):  # noqa: PTH207 (Path.glob takes no absolute pattern)
        raise InputError(f"{path}: no such file")
    return sorted(files)


def _read_file(path: str) -> Iterator[Listing]:
    with open_text(path) as file:
        leading, after = before_and_after(_says_nothing, file)
        skipped, rest = list(leading), peekable(after)
        first, lines = rest.peek(""), chain(skipped, rest)
        if BEGIN.match(first):
            yield from read_conll(path, lines)
        elif first.lstrip().startswith(("{", "[")):
            for place, record in parse_records(path, lines):
                with located(place):
                    document = from_coref_json(record)
                yield Listing(place, document, named=document.id is not None)
        elif is_gap_header(first):
            yield from read_gap(path, lines)
        elif first[:1].isdigit():
            yield from read_conllu(path, lines)
        elif first:
            raise InputError(
                f"{path}: line {len(skipped) + 1}: expected a JSON object, '#begin document', "
                "a word of CoNLL-U, or GAP's header"
            )


def _says_nothing(line: str) -> bool:
    return line.isspace() or (line.startswith("#") and not BEGIN.match(line))
