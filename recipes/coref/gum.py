"""GUM: OntoGUM's clusters, with the sentences, singletons and types of GUM's full scheme."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from erica_plugins.document import Document, WordRange
from erica_plugins.formats.coref_files import read_listings
from recipes.coref.edits import Cluster, labelled
from recipes.coref.parsing import is_predicate, parsed

# GUM's site gives their texts as CC BY or public domain. The genres left out are non-commercial.
_MORE_GENRES = ("conversation", "speech", "textbook", "vlog")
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


def gum_spoken(data: Path) -> Iterator[Document]:
    """The open genres of which we have only OntoGUM's clusters. spaCy gives the singletons."""
    paths = [data / f"gum/train/GUM_{genre}_*" for genre in _MORE_GENRES]
    for document, words in parsed(listing.document for listing in read_listings(paths)):
        linked = document.entity_ranges()
        yield labelled(document, [Cluster(None, r) for r in [*linked, *_singletons(words, linked)]])


def _singletons(words: Any, linked: list[list[WordRange]]) -> Iterator[list[WordRange]]:
    listed = [span for ranges in linked for span in ranges]
    taken = {words[start:end].root.i for start, end in listed}
    for word in words:
        is_noun = word.pos_ in ("NOUN", "PROPN") and word.dep_ not in ("compound", "nmod", "amod")
        if is_noun and word.i not in taken and not is_predicate(word):
            kept = [w.i for w in word.subtree if not (w.is_punct or w.pos_ == "INTJ")] or [word.i]
            start, end = kept[0], kept[-1] + 1
            if not any(a < start < b < end or start < a < end < b for a, b in listed):
                yield [WordRange(start, end)]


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
