"""Reads users' files as records, and goes on after one that is bad."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from erica_plugins.errors import InputError, located
from erica_plugins.files import open_bytes, open_text
from erica_plugins.formats import suffixes
from erica_plugins.formats.brat import read_brat
from erica_plugins.formats.folders import files_in as files_in
from erica_plugins.formats.language import warn_unless_english
from erica_plugins.formats.markdown import markdown_text
from erica_plugins.formats.records import (
    decode_json,
    parse_records,
    peek_json,
    peek_json_lines,
    place_of,
)
from erica_plugins.formats.spreadsheet import Columns, read_table
from erica_plugins.text.segmentation import MAX_CHARACTERS, check_text

# A record's labels and word spans may be far longer than its text.
MAX_LINE_CHARACTERS = 100 * MAX_CHARACTERS
MAX_FILE_BYTES = 200_000_000
MAX_HTML_BYTES = 20_000_000
_UNDECODED = re.compile("[\udc80-\udcff]")
_BINARY = re.compile(r"\x00|\A%PDF-")
_WEB_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html)\b", re.IGNORECASE)


class Source(NamedTuple):
    """A record, or else a `problem` that names the place."""

    place: str
    record: Any = None
    problem: str | None = None


def read_sources(
    path: str, only_json: bool = False, columns: Columns | None = None
) -> Iterator[Source]:
    """The suffix tells the format, or else the first line. `-` is standard input."""
    suffix = suffixes.suffix_of(path)
    is_labels = only_json and suffix != ".ann"
    for source in read_as(".json" if is_labels else suffix, path, columns or Columns()):
        text = source.record.get("text") if isinstance(source.record, dict) else None
        if isinstance(text, str) and not only_json:
            warn_unless_english(source.place, text)
        yield source


def read_as(suffix: str, path: str, columns: Columns) -> Iterator[Source]:
    """Reads the file as one that has this suffix."""
    try:
        if suffix in suffixes.SAVE_AS:
            raise InputError(f"{path}: {suffix} is not read; save it as {suffixes.SAVE_AS[suffix]}")
        if suffix == ".ann":
            yield from (Source(*pair) for pair in read_brat(path))
        elif suffix in suffixes.PROSE:
            yield _prose(suffix, path)
        else:
            with open_text(path, errors="surrogateescape") as file:
                yield from _plain(suffix, path, file, columns)
    except InputError as error:
        yield Source(path, problem=str(error))
    except OSError as error:
        yield Source(path, problem=f"{path}: {error.strerror or error}")


def whole_text(path: str, lines: Iterator[str]) -> dict[str, str]:
    """The record of a file that is one text."""
    parts, length = [], 0
    for line in lines:
        parts.append(_checked(path, line))
        if (length := length + len(line)) > MAX_CHARACTERS:
            size = f"{Path(path).stat().st_size:,} bytes and " if Path(path).is_file() else ""
            raise InputError(f"{path}: has {size}over {MAX_CHARACTERS:,} characters, the limit")
    text, suffix = "".join(parts), suffixes.suffix_of(path)
    with located(path):
        if suffix in suffixes.MARKDOWN:
            text = markdown_text(text)
        elif suffix not in suffixes.TEXT and _WEB_PAGE.match(text):
            from erica_plugins.formats.prose.web import article_text

            text = article_text(text)
    return {"id": _name(path), "text": text}


def _plain(suffix: str, path: str, file: IO[str], columns: Columns) -> Iterator[Source]:
    if suffix in suffixes.TEXT | suffixes.MARKDOWN:
        yield Source(path, whole_text(path, _lines(file, MAX_CHARACTERS + 1)))
        return
    is_json, lines = peek_json(_lines(file, MAX_LINE_CHARACTERS))
    if is_json or suffix in suffixes.JSON:
        yield from _records(path, lines)
    elif suffix in suffixes.TABLES or columns.text:
        checked = (_checked(f"line {number}", line) for number, line in enumerate(lines, 1))
        for place, row in read_table(path, checked, columns):
            yield (
                Source(place, row)
                if isinstance(row, dict)
                else Source(place, problem=f"{place}: {row}")
            )
    else:
        yield Source(path, whole_text(path, lines))


def _prose(suffix: str, path: str) -> Source:
    limit = MAX_HTML_BYTES if suffix in suffixes.HTML else MAX_FILE_BYTES
    too_large = InputError(f"{path}: has over {limit:,} bytes, the limit for {suffix}")
    if Path(path).stat().st_size > limit:
        raise too_large
    with open_bytes(path) as file:
        if len(content := file.read(limit + 1)) > limit:
            raise too_large
    with located(path):
        if not content:
            raise InputError("is empty")
        record = _reader(suffix)(path, content)
        check_text(record["text"])
    return Source(path, {"id": _name(path)} | record)


def _reader(suffix: str) -> Callable[[str, bytes], dict[str, Any]]:
    """Each library is imported when a file needs it."""
    if suffix == ".pdf":
        from erica_plugins.formats.prose.pdf.reading import read_pdf

        return read_pdf
    if suffix == ".docx":
        from erica_plugins.formats.prose.word import read_docx

        return read_docx
    if suffix == ".eml":
        from erica_plugins.formats.prose.mail import read_mail

        return read_mail
    from erica_plugins.formats.prose.web import read_html

    return read_html


def _name(path: str) -> str:
    return path.encode(errors="replace").decode()


def _lines(file: IO[str], limit: int) -> Iterator[str]:
    return iter(partial(file.readline, limit), "")


def _records(path: str, file: Iterator[str]) -> Iterator[Source]:
    is_lines, lines = peek_json_lines(file)
    if not is_lines:
        whole = map(partial(_checked, path), lines)
        yield from (Source(*pair) for pair in parse_records(path, whole))
        return
    is_first = True
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        place = f"{path}: line {number}"
        if len(line) == MAX_LINE_CHARACTERS:
            raise InputError(f"{place}: is longer than the limit, {len(line):,} characters")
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
        advice = "name it .pdf" if line.startswith("%PDF-") else "save it as plain text in UTF-8"
        raise InputError(f"{place}: not UTF-8 text; {advice}")
    return line
