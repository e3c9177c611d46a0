"""brat's standoff files, `NAME.ann` beside `NAME.txt`, as records of our JSON."""

import logging
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise, permutations
from pathlib import Path
from typing import Any

from erica_plugins.document import Span
from erica_plugins.errors import InputError, located, recoverable
from erica_plugins.files import StrPath, open_text
from erica_plugins.text.phrases import PRONOUNS
from erica_plugins.text.segmentation import from_text

logger = logging.getLogger(__name__)

_SAME_THING = {"equiv", "alias", "coref", "coreference"}
_MENTION = re.compile(r"(T\S+)\s+(\S+)\s+(\d{1,9} +\d{1,9}(?:;\d{1,9} +\d{1,9})*)\s+(.*)")
_RELATION = re.compile(r"R\S+\s+(\S+)\s+([^\s:]+):(\S+)\s+([^\s:]+):(\S+)(\t.*)?")
_EQUIVALENCE = re.compile(r"\*\s+(\S+)((?:\s+\S+){2,})")
_REFERENCE = re.compile(r"N\S+\s+\S+\s+(\S+)\s+([^\s:]+):(\S+).*")
_EVENT = re.compile(r"(E\S+)\s+[^\s:]+:(\S+).*")


@dataclass(frozen=True)
class _Mention:
    place: str
    type: str
    parts: list[Span]
    text: str

    def found_in(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.parts)

    def matches(self, text: str) -> bool:
        return self.found_in(text).split() == self.text.split()


@dataclass
class _Annotations:
    mentions: dict[str, _Mention] = field(default_factory=dict)
    links: list[tuple[str, str, str, str]] = field(default_factory=list)
    """Place, label, and the two mentions' ids."""
    references: dict[str, str] = field(default_factory=dict)
    events: set[str] = field(default_factory=set)
    """The ids of events, and of the words that trigger them."""

    def add(self, place: str, line: str) -> None:
        if found := _MENTION.fullmatch(line):
            if found[1] in self.mentions:
                raise InputError(f"{place}: {found[1]}: an earlier line has this id")
            parts = [Span(*map(int, part.split())) for part in found[3].split(";")]
            self.mentions[found[1]] = _Mention(place, found[2], parts, found[4])
        elif found := _RELATION.fullmatch(line):
            ends = (found[5], found[3]) if found[2].lower() == "arg2" else (found[3], found[5])
            self.links.append((place, found[1], *ends))
        elif found := _EQUIVALENCE.fullmatch(line):
            names = found[2].split()
            pairs = pairwise(names) if found[1].lower() in _SAME_THING else permutations(names, 2)
            self.links += [(place, found[1], *ends) for ends in pairs]
        elif found := _REFERENCE.fullmatch(line):
            # Everywhere else in a result, an id with no database is Wikidata's.
            is_wikidata = found[2].lower() == "wikidata"
            self.references[found[1]] = found[3] if is_wikidata else f"{found[2]}:{found[3]}"
        elif found := _EVENT.fullmatch(line):
            self.events |= {found[1], found[2]}
        elif line[0] not in "#AM":
            raise InputError(f"{place}: is not an entity, a relation or another of brat's lines")

    def leave_out_events(self) -> None:
        self.mentions = {n: m for n, m in self.mentions.items() if n not in self.events}
        self.links = [link for link in self.links if self.events.isdisjoint(link[2:])]


def is_brat(path: StrPath) -> bool:
    return Path(path).is_dir() or Path(path).suffix.lower() == ".ann"


def brat_files(path: StrPath) -> list[Path]:
    if not Path(path).is_dir():
        return [Path(path)]
    if files := sorted(file for file in Path(path).rglob("*") if file.suffix.lower() == ".ann"):
        return files
    raise InputError(f"{path}: is a folder with none of brat's .ann files")


def read_brat(path: StrPath) -> Iterator[tuple[str, dict[str, Any]]]:
    """`path` is one `.ann` file or a folder. Each record comes after its place for messages."""
    for file in brat_files(path):
        with open_text(file) as lines:
            annotations = list(map(str.strip, lines))
        text_file = file.with_suffix(".txt")
        if not text_file.is_file():
            raise InputError(f"{file}: its text, {text_file.name}, is missing")
        with open_text(text_file) as text:
            texts = text.read(), text_file.read_bytes().decode()
        if any(line.startswith("E") for line in annotations):
            logger.warning(
                "%s: its events, their triggers and relations to them are left out", file
            )
        with located(file):
            record = _record(annotations, texts)
        yield str(file), {"id": str(text_file), "title": file.stem} | record


def _record(lines: list[str], texts: tuple[str, str]) -> dict[str, Any]:
    """Offsets may count a BOM and carriage returns, or not. The mentions' own text tells."""
    given = _Annotations()
    for number, line in enumerate(lines, 1):
        with recoverable():
            if line:
                given.add(f"line {number}", line)
    text = max(texts, key=lambda text: sum(m.matches(text) for m in given.mentions.values()))
    given.leave_out_events()
    spans = {}
    for name, mention in given.mentions.items():
        with recoverable():
            if not mention.matches(text):
                found = mention.found_in(text)
                raise InputError(
                    f"{mention.place}: {name}: is {mention.text!r}, but the text there is {found!r}"
                )
            spans[name] = Span(min(mention.parts).start, max(mention.parts).end)
    for place, label, *ends in given.links:
        for name in (name for name in ends if name not in given.mentions):
            with recoverable():
                raise InputError(f"{place}: {label}: {name} is not one of the file's entities")
    links = [link[1:] for link in given.links if {link[2], link[3]} <= spans.keys()]
    groups = _groups(
        {name: given.mentions[name] for name in sorted(spans, key=spans.__getitem__)}, links
    )
    numbers = {name: number for number, group in enumerate(groups) for name in group}
    document = from_text(text)
    evidence: defaultdict[tuple[int, int, str], set[int]] = defaultdict(set)
    for label, head, tail in links:
        if label.lower() not in _SAME_THING:
            shown = {max(0, document.sentence_index(spans[name])) for name in (head, tail)}
            evidence[numbers[head], numbers[tail], label] |= shown
    entities = [
        {
            "type": given.mentions[group[0]].type,
            "id": next(filter(None, map(given.references.get, group)), None),
            "mentions": [spans[name]._asdict() for name in group],
        }
        for group in groups
    ]
    relations = [
        {"head": head, "tail": tail, "relation": label, "evidence": sorted(shown)}
        for (head, tail, label), shown in evidence.items()
    ]
    return {"text": text, "entities": entities, "relations": relations}


def _groups(mentions: dict[str, _Mention], links: list[tuple[str, str, str]]) -> list[list[str]]:
    """Mentions are one entity if they are linked so, or are one name of one type."""
    from scipy.cluster.hierarchy import DisjointSet

    same = DisjointSet(mentions)
    first: dict[Hashable, str] = {}
    for name, mention in mentions.items():
        if (spelling := " ".join(mention.text.casefold().split())) not in PRONOUNS:
            same.merge(first.setdefault((mention.type, spelling), name), name)
    for label, head, tail in links:
        if label.lower() in _SAME_THING:
            same.merge(head, tail)
    groups = defaultdict(list)
    for name in mentions:
        groups[same[name]].append(name)
    return list(groups.values())
