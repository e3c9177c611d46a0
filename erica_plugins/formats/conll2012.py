"""The CoNLL-2012 format, in the spellings of OntoNotes, LitBank, GUM and WikiCoref."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from erica_plugins.document import Document
from erica_plugins.errors import InputError
from erica_plugins.formats.clusters import BracketedWords, Listing

BEGIN = re.compile(r"\s*#\s*begin\s+document\b(.*)", re.IGNORECASE)
_END = re.compile(r"\s*#\s*end\s+document\b", re.IGNORECASE)
_NAME_AND_PART = re.compile(r"\((.*)\);\s*(?:part\s+(\d{1,9}))?", re.IGNORECASE)
_BRACKET = re.compile(r"\(\d++\)?|\d++\)")
_BRACKETS = re.compile(rf"(?:(?:{_BRACKET.pattern})\|?)++")
_NOTHING = ("", "-", "_")
_FULL_COLUMNS = 12


def name_and_part(identifier: object) -> tuple[str, int]:
    text = str(identifier)
    match = _NAME_AND_PART.fullmatch(text)
    return (match[1], int(match[2] or 0)) if match else (text, 0)


def read_conll(path: str, lines: Iterable[str]) -> Iterator[Listing]:
    """Each part of a document is a document."""
    words: BracketedWords | None = None
    began = word_column = 0
    for number, line in enumerate(lines, 1):
        if words is None:
            if header := BEGIN.match(line):
                name = " ".join(header[1].split())
                words = BracketedWords(path, number, name or Path(path).stem, bool(name))
                began = number
            # WikiCoref has "null" between its documents.
            elif _END.match(line) or (line.strip() not in ("", "null") and line[0] != "#"):
                raise InputError(f"{path}: line {number}: is outside any '#begin document'")
        elif BEGIN.match(line):
            break
        elif _END.match(line):
            yield words.finish()
            words = None
        elif line.isspace():
            words.end_sentence()
        elif line[0] != "#":
            cells = _cells(line)
            column = min(len(cells) - 2, 3)
            if column < 0 or (len(words) and column != word_column):
                raise InputError(f"{path}: line {number}: columns are missing or in excess")
            word_column = column
            speaker = cells[9] if len(cells) >= _FULL_COLUMNS and cells[9] not in _NOTHING else None
            words.add_word(cells[column] if column else "_", speaker, number)
            _add_brackets(words, cells[-1], path, number)
    if words is not None:
        raise InputError(f"{path}: line {began}: this document has no '#end document'")


def _cells(line: str) -> list[str]:
    if "\t" not in line.strip():
        return line.split()
    cells = [cell.strip() for cell in line.split("\t")]
    # An empty last cell is the coreference column only where it follows the word.
    while not cells[-1] and len(cells) not in (3, 5):
        cells.pop()
    return cells


def _add_brackets(words: BracketedWords, cell: str, path: str, line: int) -> None:
    if cell in _NOTHING:
        return
    if not _BRACKETS.fullmatch(cell):
        raise InputError(
            f"{path}: line {line}: the last column is {cell[:40]!r}; "
            "expected brackets such as (1|(2), or - for none"
        )
    brackets = _BRACKET.findall(cell)
    # As in the reference scorer, a word's brackets all open before any closes.
    for bracket in brackets:
        if bracket[0] == "(":
            words.open(bracket.strip("()"), len(words) - 1, line)
            if bracket[-1] == ")":
                words.close(bracket.strip("()"), line)
    for bracket in brackets:
        if bracket[0] != "(":
            words.close(bracket.strip("()"), line)


def to_conll(document: Document) -> str:
    """Twelve columns. Blanks inside a cell become `_`."""
    identifier = document.title if document.id is None else document.id
    header = " ".join(str("document" if identifier is None else identifier).split())
    name, part = name_and_part(header)
    if not _NAME_AND_PART.fullmatch(header):
        header = f"({name}); part 000"
    brackets = _brackets(document)
    words = document.word_texts()
    speakers = document.speakers or [None] * len(words)
    lines = [f"#begin document {header}"]
    for sentence in document.sentences:
        start, end = document.word_range(sentence)
        for index in range(start, end):
            cells = [name.lstrip("#"), str(part), str(index - start), words[index], *"-----"]
            cells += [speakers[index] or "-", "*", "|".join(brackets[index]) or "-"]
            lines.append("\t".join("_".join(cell.split()) or "_" for cell in cells))
        lines.append("")
    return "\n".join([*lines, "#end document\n"])


def _brackets(document: Document) -> defaultdict[int, list[str]]:
    brackets: defaultdict[int, list[str]] = defaultdict(list)
    for cluster, ranges in enumerate(document.entity_ranges()):
        open_ends: list[int] = []
        for start, end in sorted(ranges, key=lambda words: (words.start, -words.end)):
            while open_ends and open_ends[-1] <= start:
                open_ends.pop()
            if open_ends and open_ends[-1] < end:
                raise InputError(f"entities[{cluster}]: brackets cannot show mentions that cross")
            open_ends.append(end)
            if end - start == 1:
                brackets[start].append(f"({cluster})")
            else:
                brackets[start].append(f"({cluster}")
                brackets[end - 1].append(f"{cluster})")
    return brackets
