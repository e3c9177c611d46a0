"""CoNLL-U with `Entity=` in its last column, as in GUM and CorefUD."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from erica_plugins.errors import InputError
from erica_plugins.formats.clusters import BracketedWords, Listing

_COMMENT = re.compile(r"#\s*(newdoc(?:\s+id)?|global\.entity|speaker)\s*(?:=(.*)|$)", re.IGNORECASE)
_ENTITY = re.compile(r"(?:^|\|)entity=([^|]*)", re.IGNORECASE)
_BRACKET = re.compile(r"\([^()]++\)?|[^()]++\)")
_BRACKETS = re.compile(rf"(?:{_BRACKET.pattern})++")
_WORD_ID = re.compile(r"\d+([-.]\d+)?")
_PART = re.compile(r"(.*)\[(\d+)/(\d+)\]")


def read_conllu(path: str, lines: Iterable[str]) -> Iterator[Listing]:
    words = BracketedWords(path, 1, Path(path).stem, named=False)
    id_field, speaker = 0, None
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line:
            words.end_sentence()
            speaker = None
        elif comment := _COMMENT.match(line):
            key, value = comment[1].lower(), (comment[2] or "").strip()
            if key == "speaker":
                speaker = value or None
            elif key == "global.entity":
                fields = value.lower().split("-")
                id_field = next((i for i, f in enumerate(fields) if f in ("grp", "eid")), 0)
            else:
                if len(words):
                    yield words.finish()
                words = BracketedWords(path, number, value or Path(path).stem, bool(value))
        elif line[0] != "#":
            cells = line.split("\t" if "\t" in line else None)
            if len(cells) != 10 or not _WORD_ID.fullmatch(cells[0]):
                raise InputError(
                    f"{path}: line {number}: expected CoNLL-U's ten columns, "
                    "or an earlier '#begin document' for CoNLL-2012"
                )
            start = len(words)
            if cells[0].isdigit():  # Not a multiword token (1-2) or an empty node (1.1).
                words.add_word(cells[1], speaker, number)
            if entity := _ENTITY.search(cells[9]):
                if not _BRACKETS.fullmatch(entity[1]):
                    raise InputError(f"{path}: line {number}: Entity={entity[1][:40]}: no brackets")
                for bracket in _BRACKET.findall(entity[1]):
                    _add_bracket(words, bracket, id_field, start, number)
    if len(words):
        yield words.finish()


def _add_bracket(words: BracketedWords, bracket: str, id_field: int, start: int, line: int) -> None:
    fields = bracket.strip("()").split("-")
    cluster = fields[id_field if id_field < len(fields) else 0]
    # A mention in parts, e1[1/2] and e1[2/2], runs from the first part to the last.
    part = _PART.fullmatch(cluster)
    cluster, index, count = part.groups() if part else (cluster, "1", "1")
    if bracket[0] == "(" and index == "1":
        words.open(cluster, start, line)
    if bracket[-1] == ")" and index == count:
        words.close(cluster, line)
