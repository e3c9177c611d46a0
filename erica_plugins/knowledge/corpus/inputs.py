"""Finds a corpus's input files, and reads each in the format that its first characters show."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath, open_text
from erica_plugins.formats.docred import is_docred
from erica_plugins.formats.documents import parse_document
from erica_plugins.formats.records import Record, read_records
from erica_plugins.knowledge.corpus.articles import Article, Redirect
from erica_plugins.knowledge.corpus.wikipedia.mediawiki import read_extractor_blocks, read_xml
from erica_plugins.text.segmentation import MAX_CHARACTERS, check_text

_SNIFFED_CHARACTERS = 50_000
_PART_CHARACTERS = 200_000
_JSON_START = re.compile(r'(\[\s*)?\{\s*"')
_WIKITEXT = re.compile(r"\[\[[^\[\]\n]+\]\]")
_ANNOTATIONS = {"entities", "words", "sentences"}


class _Text(Record):
    text: str
    title: str | None = None
    id: object = None


def input_files(paths: Iterable[StrPath]) -> list[Path]:
    """Folders give every file under them that is not hidden. Each file comes once."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        if not (path.is_file() or path.is_dir()):
            raise InputError(f"{path}: no such file or folder (a pipe cannot be read twice)")
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            if file.is_file() and not hidden:
                files.setdefault(file.resolve(), file)
    return list(files.values())


def read_input(path: Path) -> Iterator[Article | Redirect]:
    with open_text(path) as file:
        start = file.read(_SNIFFED_CHARACTERS).lstrip()
    if "\0" in start:
        raise InputError(f"{path}: not UTF-8 text (it holds NUL bytes); save it as UTF-8")
    if _JSON_START.match(start) or {".json", ".jsonl"} & {s.lower() for s in path.suffixes}:
        return _read_json(path)
    if start.startswith(("<?xml", "<mediawiki")):
        return read_xml(path)
    if start.startswith("<doc "):
        return read_extractor_blocks(path)
    return _read_wikitext(path) if _WIKITEXT.search(start) else _read_plain_text(path)


def _read_json(path: Path) -> Iterator[Article]:
    for place, record in read_records(path):
        with located(place):
            if is_docred(record) or (isinstance(record, dict) and _ANNOTATIONS & record.keys()):
                document = parse_document(record)
                article = Article(place, "record", record, document.title, document.id)
            else:
                parsed = _Text.parse(record)
                with located("text"):
                    check_text(parsed.text)
                article = Article(place, "text", parsed.text, parsed.title, parsed.id)
            with located("title"):
                check_text(article.title or "")
        yield article


def _read_wikitext(path: Path) -> Iterator[Article]:
    with open_text(path) as file:
        markup = file.read(MAX_CHARACTERS + 1)
    if len(markup) > MAX_CHARACTERS:
        raise InputError(f"{path}: a page of wikitext has at most {MAX_CHARACTERS:,} characters")
    yield Article(str(path), "wikitext", markup, _title(path))


def _read_plain_text(path: Path) -> Iterator[Article]:
    """A long file comes in parts that end with a line, so that it is never in memory whole."""
    with open_text(path) as file:
        while part := file.read(_PART_CHARACTERS):
            part += file.readline(MAX_CHARACTERS)
            if len(part) > MAX_CHARACTERS:
                raise InputError(f"{path}: a line is too long; break the text into paragraphs")
            yield Article(str(path), "text", part, _title(path))


def _title(path: Path) -> str:
    name = re.sub(r"(\.(txt|text|wiki|wikitext))?(\.gz|\.bz2)?$", "", path.name, flags=re.I)
    return name.replace("_", " ")
