"""SemEval-2010 Task 8's files: a numbered sentence with tags, its label, and a comment."""

import re
from collections.abc import Iterator
from dataclasses import replace

from more_itertools import split_before

from erica_plugins.document import Document, Relation
from erica_plugins.errors import InputError, located
from erica_plugins.formats.tagged import from_tagged

_SENTENCE = re.compile(r"(\d+)\s+(.*)")


def parse_semeval(path: str, lines: Iterator[str]) -> Iterator[tuple[str, Document]]:
    """Labels are optional, as in the test file without its answers."""
    stripped = ((number, line.strip()) for number, line in enumerate(lines, 1))
    rows = (row for row in stripped if row[1] and not row[1].lower().startswith("comment"))
    for (number, first), *rest in split_before(rows, lambda row: bool(_SENTENCE.fullmatch(row[1]))):
        if not (sentence := _SENTENCE.fullmatch(first)):
            raise InputError(f"{path}: line {number}: expected a number, a tab and a sentence")
        place = f"{path}: line {number} (record {sentence[1]})"
        if len(rest) > 1:
            raise InputError(f"{place}: line {rest[1][0]} is no label, comment or next sentence")
        quoted = len(sentence[2]) > 1 and sentence[2][0] == sentence[2][-1] == '"'
        with located(f"{place}: sentence"):
            document = from_tagged(sentence[2][1:-1] if quoted else sentence[2])
        relations = (Relation(0, 1, "".join(rest[0][1].split())),) if rest else None
        yield place, replace(document, relations=relations, id=sentence[1])
