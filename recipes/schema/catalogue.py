"""The wordings of every label that the heads learn from."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from recipes.relations.pairs import UNSEEN
from recipes.relations.records import Json

_MOST_ALIASES = 8
_LIKE_UNSEEN = re.compile(
    r"(?i)cross|bridge|class|sport|constellation|position|voice|rank|topic|main subject|theme|about"
    r"|wiki|categor|template|propert"
)
_NO_NOUN = re.compile(
    r"(has|is|located|contains|follows|replaces|depicts|said|shares|applies)\b.*"
    r"|.*\b(by|of|at|in|to|for|with|on|from|after|as|\w+ed)"
)


def sections(path: Path) -> dict[str, list[str]]:
    """The lines under each `== title`."""
    found: dict[str, list[str]] = defaultdict(list)
    title = ""
    for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("=="):
            title = line[2:].strip()
        elif line and not line.startswith("#"):
            found[title].append(line)
    return found


def columns(line: str) -> list[str]:
    return [column.strip() for column in line.split("|")]


def items(column: str) -> list[str]:
    return [item.strip() for item in column.split(";") if item.strip()]


def type_entry(key: str, names: list[str], description: str, parent: str | None) -> Json:
    entry = {"names": names, "description": description, "parent": parent or None}
    return {"id": key, "set": key.partition("/")[0]} | entry


def relation_entry(key: str, names: list[str], opposites: list[str], description: str) -> Json:
    return {"id": key, "names": names, "reversed": opposites, "description": description}


def public_labels() -> tuple[list[Json], list[Json]]:
    """The types and relations of the sets whose own labels are codes."""
    lines = sections(Path(__file__).with_name("labels.txt"))
    types = [
        type_entry(key, items(names), *rest) for key, names, *rest in map(columns, lines["types"])
    ]
    relations = [
        relation_entry(key, items(names), items(opposites), description)
        for key, names, opposites, description in map(columns, lines["relations"])
    ]
    return types, relations


class Wikidata:
    """Its properties' wordings, and which of them overlap."""

    def __init__(self, folder: Path) -> None:
        with (folder / "properties.csv").open(encoding="utf-8", newline="") as file:
            self._rows = {row["ID"]: row for row in csv.DictReader(file)}
        self.inverses: defaultdict[str, set[str]] = defaultdict(set)
        self.overlaps: defaultdict[str, set[str]] = defaultdict(set)
        for line in (folder / "links.tsv").read_text(encoding="utf-8").splitlines():
            one, link, other = line.split("\t")
            table = self.inverses if link == "P1696" else self.overlaps
            if not UNSEEN & {one, other}:
                table[one].add(other)
                table[other].add(one)

    def allows(self, key: str) -> bool:
        return key in self._rows and key not in UNSEEN

    def between_things(self) -> list[str]:
        """The properties that have aliases, less any worded like an unseen relation."""
        return [
            key
            for key, row in self._rows.items()
            if row["Data type"] == "WikibaseItem" and row["aliases"] and self.allows(key)
            if not _LIKE_UNSEEN.search(" ".join((row["label"], row["aliases"], row["description"])))
        ]

    def entry(self, key: str) -> Json:
        opposites = list(dict.fromkeys(self._opposites(key)))
        label, *aliases = self._names(key)
        names = [label, *(alias for alias in aliases if alias not in opposites)]
        # What follows the first sentence is advice to Wikidata's editors.
        description = re.split(r"[.;] | \(", self._rows[key]["description"])[0]
        return relation_entry(key, names, opposites, description)

    def _names(self, key: str) -> list[str]:
        aliases = [alias for alias in self._rows[key]["aliases"].split(", ") if alias.islower()]
        # Wikidata lists the commonest alias first, and the others in alphabetical order.
        verbs_first = sorted(aliases[1:], key=lambda alias: not _NO_NOUN.fullmatch(alias))
        return [self._rows[key]["label"], *[*aliases[:1], *verbs_first][:_MOST_ALIASES]]

    def _opposites(self, key: str) -> Iterator[str]:
        if not _NO_NOUN.fullmatch(label := self._rows[key]["label"]):
            yield f"{label} of"
        if len(inverses := self.inverses[key] & self._rows.keys()) == 1:
            yield from self._names(*inverses)[:4]
