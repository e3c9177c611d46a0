"""Reads coreference files of any format. A file's first lines tell which it is."""

import re
from collections.abc import Callable, Iterator, Sequence
from glob import glob
from itertools import chain
from pathlib import Path
from typing import Any

from more_itertools import before_and_after, peekable

from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath, open_text
from erica_plugins.formats.clusters import Listing
from erica_plugins.formats.conll2012 import BEGIN, read_conll
from erica_plugins.formats.conllu import read_conllu
from erica_plugins.formats.coref_json import from_coref_json
from erica_plugins.formats.coref_requests import from_request
from erica_plugins.formats.gap import is_gap_header, read_gap
from erica_plugins.formats.records import parse_records, peek_json
from erica_plugins.formats.sources import whole_text

_SUFFIXES = ("conll", ".conllu", ".json", ".jsonl", ".jsonlines", ".tsv")
_ONTONOTES = re.compile(r"(.*)\.(?:v\d+_)?(gold|auto)_conll(?:\.gz|\.bz2)?")
_CONLLU_WORD = re.compile(r"\d[-.\d]*(\t[^\t]*){9}")


def read_requests(path: StrPath) -> Iterator[Listing]:
    """For prediction: a record may have options, and standard input may be one plain text."""
    for file in _files(str(path)):
        yield from _read_file(file, from_request, may_be_text=file == "-")


def read_listings(paths: StrPath | Sequence[StrPath]) -> Iterator[Listing]:
    """Each path is a file, a folder or a pattern such as `train/GUM_news_*`."""
    for path in paths if isinstance(paths, list | tuple) else [paths]:
        for file in _files(str(path)):
            yield from _read_file(file, from_coref_json)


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
        return _one_for_each_document(files)
    if path == "-" or Path(path).exists():
        return [path]
    if not (files := glob(path)):  # noqa: PTH207 (Path.glob takes no absolute pattern)
        raise InputError(f"{path}: no such file")
    return _one_for_each_document(files)


def _one_for_each_document(files: list[str]) -> list[str]:
    """OntoNotes has most documents twice, with the same clusters: as `gold` and as `auto`."""
    gold = {match[1] for match in map(_ONTONOTES.fullmatch, files) if match and match[2] == "gold"}
    twins = {
        m[0] for m in map(_ONTONOTES.fullmatch, files) if m and m[2] == "auto" and m[1] in gold
    }
    return sorted(set(files) - twins)


def _read_file(
    path: str, parse: Callable[[Any], Document], may_be_text: bool = False
) -> Iterator[Listing]:
    with open_text(path) as file:
        leading, after = before_and_after(_says_nothing, file)
        skipped, rest = list(leading), peekable(after)
        first, lines = rest.peek(""), chain(skipped, rest)
        if BEGIN.match(first):
            yield from read_conll(path, lines)
        elif may_be_text and _is_text(first):
            yield Listing(path, parse(whole_text(path, lines)), named=False)
        elif first.lstrip().startswith(("{", "[")):
            for place, record in parse_records(path, lines):
                with located(place):
                    document = parse(record)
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


def _is_text(line: str) -> bool:
    is_data = peek_json(iter([line]))[0] or is_gap_header(line) or _CONLLU_WORD.fullmatch(line)
    return bool(line) and not is_data


def _says_nothing(line: str) -> bool:
    return line.isspace() or (line.startswith("#") and not BEGIN.match(line))
