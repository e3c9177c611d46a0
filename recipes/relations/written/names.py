"""Names for the slots: real ones from the data, and invented ones that look like them."""

from __future__ import annotations

import csv
import json
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from random import Random
from typing import Any

from recipes.relations.written.patterns import HERE, Words, content_lines

_CLEAN = re.compile(r"[A-Z][\w-]+( (of|the|and|de|for|in|&|[A-Z][\w-]+)){0,4}")
_ORDER = 3
_FEWNERD = {
    "organization-company": "company",
    "organization-media/newspaper": "media",
    "organization-education": "school",
    "organization-government/governmentagency": "agency",
    "organization-politicalparty": "party",
    "organization-showorganization": "band",
    "organization-sportsteam": "team",
    "organization-sportsleague": "league",
    "art-film": "work",
    "art-music": "work",
    "art-writtenart": "work",
    "product-software": "product",
    "product-game": "product",
    "product-car": "product",
    "other-award": "award",
    "event-sportsevent": "event",
    "event-attack/battle/war/militaryconflict": "war",
    "location-bodiesofwater": "water",
    "location-island": "terrain",
    "location-mountain": "terrain",
    "building-airport": "building",
    "building-theater": "building",
    "building-sportsfacility": "building",
}
_BEAR = [
    ("P190", "sub_label", "town"),
    ("P190", "obj_label", "town"),
    ("P36", "obj_label", "town"),
    ("P27", "obj_label", "country"),
    ("P176", "obj_label", "company"),
    ("P178", "obj_label", "company"),
    ("P171", "sub_label", "taxon"),
]


def _first_names(documents: list[dict[str, Any]], gap: Path) -> dict[str, str]:
    """Each first name's gender, by the pronouns that the data uses for its bearers."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    # Titles such as "Bishop" also stand first in a name, but are written in lower case elsewhere.
    common_words = {word for d in documents for sentence in d["sents"] for word in sentence}
    for document in documents:
        first = document["vertexSet"][0][0]
        words = Counter(word.lower() for sentence in document["sents"] for word in sentence)
        lead = words["he"] + words["his"] - words["she"] - words["her"]
        if first["type"] == "PER" and " " in first["name"] and abs(lead) > 1:
            votes[first["name"].split()[0]]["male" if lead > 0 else "female"] += 1
    with gap.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            gender = "female" if row["Pronoun"].lower() in ("she", "her", "hers") else "male"
            for side in "AB":
                if row[f"{side}-coref"] == "TRUE" and " " in row[side]:
                    votes[row[side].split()[0]][gender] += 1
    return {
        name: count.most_common(1)[0][0]
        for name, count in votes.items()
        if len(name) > 2 and name.lower() not in common_words
    }


def read_pools(data: Path) -> dict[str, list[str]]:
    pools: dict[str, set[str]] = defaultdict(set)
    documents = json.loads((data / "docred/train.json").read_text(encoding="utf-8"))
    for name, gender in _first_names(documents, data / "gap/gap-development.tsv").items():
        pools[gender].add(name)
    mentions = (mention for d in documents for entity in d["vertexSet"] for mention in entity)
    places = {mention["name"] for mention in mentions if mention["type"] == "LOC"}
    for path in data.glob("fewnerd/task_*/*.txt"):
        rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
        for label, group in groupby(rows, key=lambda row: row[-1]):
            words = [row[0] for row in group]
            if label in _FEWNERD and " ".join(words) not in places:
                pools[_FEWNERD[label]].add(" ".join(words))
            elif label.startswith("person") and len(words) == 2:
                pools["surname"].add(words[1])
    for relation, side, pool in _BEAR:
        for line in content_lines(data / f"bear/BEAR-big/{relation}.jsonl"):
            pools[pool].add(json.loads(line)[side])
    labels = dict(line.split("\t")[:2] for line in content_lines(data / "wikidata_kg/entities.tsv"))
    for line in content_lines(data / "wikidata_kg/triples.tsv"):
        _, relation, tail = line.split("\t")
        if relation in ("P19", "P20", "P159") and labels.get(tail) not in pools["country"]:
            pools["town"].add(labels.get(tail, ""))
    return {
        pool: sorted(n for n in names if _CLEAN.fullmatch(n) and not n.split()[-1].islower())
        for pool, names in pools.items()
    }


class Inventor:
    """A character n-gram model that makes up words like the ones it was given."""

    def __init__(self, names: Iterable[str]) -> None:
        self._known = {word for name in names for word in name.split() if word.istitle()}
        self._next: dict[str, list[str]] = defaultdict(list)
        for word in sorted(self._known):
            padded = "^" * (_ORDER - 1) + word + "$"
            for end in range(_ORDER - 1, len(padded)):
                self._next[padded[end - _ORDER + 1 : end]].append(padded[end])

    def word(self, random: Random) -> str:
        while True:
            word = "^" * (_ORDER - 1)
            while not word.endswith("$"):
                word += random.choice(self._next[word[1 - _ORDER :]])
            word = word.strip("^$")
            if 4 <= len(word) <= 9 and word.isalpha() and word not in self._known:
                return word


@dataclass(frozen=True)
class Kind:
    """What a slot's letter stands for."""

    type: str
    descriptions: str
    shapes: str


def read_kinds() -> dict[str, Kind]:
    rows = (line.split(" :: ") for line in content_lines(HERE / "kinds.txt"))
    return {letter: Kind(*rest) for letter, *rest in rows}


class Names:
    """Draws names. A tenth of all invented words are held out, and dev uses only those."""

    def __init__(self, pools: Mapping[str, list[str]], words: Words, held_out: bool) -> None:
        self.kinds = read_kinds()
        self._pools = pools
        self._words = words
        self._held_out = held_out
        self._inventors: dict[str, Inventor] = {}

    def invented(self, pool: str, random: Random) -> str:
        if pool not in self._inventors:
            self._inventors[pool] = Inventor(self._pools[pool])
        while True:
            word = self._inventors[pool].word(random)
            if (zlib.crc32(word.encode()) % 10 == 0) == self._held_out:
                return word

    def real(self, pool: str, random: Random) -> str:
        # Dev keeps real first names and countries, since a reader knows them too.
        if self._held_out and pool not in ("male", "female", "country"):
            return self.invented("surname", random)
        return random.choice(self._pools[pool])

    def draw(self, shapes: str, random: Random) -> str:
        """Fills one of `shapes`: `%pool` is a real name, `%%pool` an invented one."""

        def fill(match: re.Match[str]) -> str:
            return (self.invented if match[1] else self.real)(match[2], random)

        shape = self._words.expand(f"{{{shapes}}}", random)
        shape = re.sub(r"%(%?)([a-z]+)\+?", fill, shape)
        shape = re.sub("#", lambda _: random.choice("0123456789"), shape)
        return " ".join(shape.split())
