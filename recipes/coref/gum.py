"""GUM: OntoGUM's clusters, with the sentences, singletons and types of GUM's full scheme."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from erica_plugins.document import Document, WordRange
from erica_plugins.formats.coref_files import read_listings
from recipes.coref.edits import Cluster, labelled

_TYPES = {"person": "PER", "organization": "ORG", "place": "LOC", "time": "TIME"}
_BRACKET = re.compile(r"\([^()]+\)?|[^()]+\)")


class _Word(NamedTuple):
    tag: str
    head: int
    relation: str


def gum(data: Path) -> Iterator[Document]:
    for path in sorted(data.glob("gum_full/train/*.conllu")):
        [full] = read_listings(path)
        [plain] = read_listings(data / "gum/train" / f"{path.stem}.*")
        if len(full.document.words) == len(plain.document.words):
            clusters = _clusters(plain.document.entity_ranges(), *_read(path))
            yield labelled(replace(full.document, speakers=None), clusters)


def _clusters(
    linked: list[list[WordRange]], words: list[_Word], types: dict[WordRange, str]
) -> Iterator[Cluster]:
    def head(span: WordRange) -> int:
        return next(i for i in range(*span) if not span.start <= words[i].head < span.end)

    type_of_head = {head(span): kind for span, kind in types.items()}
    for ranges in linked:
        votes = Counter(type_of_head[h] for h in map(head, ranges) if h in type_of_head)
        yield Cluster(max(votes, key=votes.__getitem__, default=None), ranges)
    taken = {head(span) for ranges in linked for span in ranges}
    predicates = {word.head for word in words if word.relation == "cop"}
    for span, kind in types.items():
        word = words[index := head(span)]
        is_modifier = word.relation in ("compound", "amod") and word.tag != "PROPN"
        is_attribute = word.relation in ("appos", "xcomp", "flat") or index in predicates
        is_nominal = word.tag in ("NOUN", "PROPN", "PRON", "NUM")
        if is_nominal and not (index in taken or is_modifier or is_attribute):
            has_mark = span.end < len(words) and words[span.end].tag == "POS"
            yield Cluster(kind, [WordRange(span.start, span.end + has_mark)])


def _read(path: Path) -> tuple[list[_Word], dict[WordRange, str]]:
    """The syntax of each word, and the type of each mention."""
    words: list[_Word] = []
    types: dict[WordRange, str] = {}
    opened: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for cells in (line.split("\t") for line in path.read_text("utf-8").splitlines()):
        if not cells[0].isdigit():
            continue
        head = len(words) + int(cells[6]) - int(cells[0]) if int(cells[6]) else -1
        words.append(_Word("POS" if cells[4] == "POS" else cells[3], head, cells[7]))
        entity = re.search(r"Entity=([^|]*)", cells[9])
        for bracket in _BRACKET.findall(entity[1]) if entity else ():
            number, *fields = bracket.strip("()").split("-")
            if bracket[0] == "(":
                opened[number].append((len(words) - 1, _TYPES.get(fields[0], "MISC")))
            if bracket[-1] == ")" and opened[number]:
                start, kind = opened[number].pop()
                types[WordRange(start, len(words))] = kind
    return words, types
