"""Reads users' files as records, and goes on after one that is bad."""

import logging
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from erica_plugins.errors import InputError
from erica_plugins.files import open_text
from erica_plugins.formats.brat import read_brat
from erica_plugins.formats.markdown import markdown_text
from erica_plugins.formats.records import decode_json, parse_records, peek_json, place_of
from erica_plugins.text.segmentation import MAX_CHARACTERS

logger = logging.getLogger(__name__)

# A record's labels and word spans may be far longer than its text.
MAX_LINE_CHARACTERS = 100 * MAX_CHARACTERS
_JSON = {".json", ".jsonl", ".ndjson"}
_MARKDOWN = {".md", ".markdown"}
_IN_FOLDERS = _JSON | _MARKDOWN | {".txt", ".text"}
_UNDECODED = re.compile("[\udc80-\udcff]")
_BINARY = re.compile(r"\x00|\A%PDF-")


class Source(NamedTuple):
    """A record, or else a `problem` that names the place."""

    place: str
    record: Any = None
    problem: str | None = None


def files_in(paths: Iterable[str], skipped: Iterable[Path] = ()) -> list[str]:
    """Each folder gives its text, Markdown and JSON files, except hidden and `skipped` ones."""
    ours = [path.resolve() for path in skipped]
    files = []
    for path in paths:
        if not Path(path).is_dir():
            files.append(path)
            continue
        inside = [
            file
            for file in sorted(Path(path).rglob("*"))
            if not any(part.startswith(".") for part in file.relative_to(path).parts)
            and not file.is_dir()
            and not any(map(file.resolve().is_relative_to, ours))
        ]
        known = [str(file) for file in inside if _suffix(file) in _IN_FOLDERS]
        if not known:
            raise InputError(f"{path}: holds no .txt, .md, .json or .jsonl file")
        if others := [file for file in inside if _suffix(file) not in _IN_FOLDERS | {".ann"}]:
            logger.warning("%s: skips %d other files, such as %s", path, len(others), others[0])
        files += known
    return files


def read_sources(path: str, only_json: bool = False) -> Iterator[Source]:
    """The suffix tells the format, or else the first line. `-` is standard input."""
    try:
        if _suffix(path) == ".ann":
            yield from (Source(*pair) for pair in read_brat(path))
            return
        with open_text(path, errors="surrogateescape") as file:
            is_json, lines = True, _lines(file, MAX_LINE_CHARACTERS)
            if _suffix(path) in _IN_FOLDERS - _JSON and not only_json:
                is_json, lines = False, _lines(file, MAX_CHARACTERS + 1)
            elif _suffix(path) not in _JSON and not only_json:
                is_json, lines = peek_json(lines)
            yield from _records(path, lines) if is_json else [_whole_text(path, lines)]
    except InputError as error:
        yield Source(path, problem=str(error))
    except OSError as error:
        yield Source(path, problem=f"{path}: {error.strerror or error}")


def _suffix(path: str | Path) -> str:
    return Path(re.sub(r"\.(gz|bz2)$", "", str(path))).suffix.lower()


def _lines(file: IO[str], limit: int) -> Iterator[str]:
    return iter(partial(file.readline, limit), "")


def _whole_text(path: str, lines: Iterator[str]) -> Source:
    parts, length = [], 0
    for line in lines:
        parts.append(_checked(path, line))
        if (length := length + len(line)) > MAX_CHARACTERS:
            size = f"{Path(path).stat().st_size:,} bytes and " if Path(path).is_file() else ""
            raise InputError(f"{path}: has {size}over {MAX_CHARACTERS:,} characters, the limit")
    text = "".join(parts)
    name = path.encode(errors="replace").decode()
    return Source(
        path, {"id": name, "text": markdown_text(text) if _suffix(path) in _MARKDOWN else text}
    )


def _records(path: str, lines: Iterator[str]) -> Iterator[Source]:
    is_first = True
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        place = f"{path}: line {number}"
        if len(line) == MAX_LINE_CHARACTERS:
            raise InputError(f"{place}: is longer than the limit, {len(line):,} characters")
        if is_first and (line.lstrip().startswith("[") or line.strip() == "{"):
            whole = map(partial(_checked, path), ["\n"] * (number - 1) + [line, *lines])
            yield from (Source(*pair) for pair in parse_records(path, whole))
            return
        if is_first and "\0" in line:
            _checked(path, line)  # The whole file is something else, such as UTF-16.
        is_first = False
        try:
            record = decode_json(_checked(place, line).rstrip(), path, number)
            yield Source(place_of(place, record), record)
        except InputError as error:
            yield Source(place, problem=str(error))


def _checked(place: str, line: str) -> str:
    if _UNDECODED.search(line) or _BINARY.search(line):
        raise InputError(f"{place}: not UTF-8 text; save it as plain text in UTF-8")
    return line
