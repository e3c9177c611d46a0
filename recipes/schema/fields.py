"""Reads the model-written texts of written/, one field to a file."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from recipes.relations.records import SEED, Json, entity, triple
from recipes.relations.typed_text import Span
from recipes.schema.catalogue import columns, items, relation_entry, sections, type_entry

FOLDER = Path(__file__).with_name("written")
HELD_OUT = ("energy", "games", "transport")
"""Their labels are never learned, so they can calibrate the scores of new ones."""

_MENTION = re.compile(r"\[([^\[\]|]+)\|([^\[\]|]+)\]")
_MISCELLANEOUS = ("event", "product", "creative work", "award", "nationality", "language")
_SWAPPED_SHARE = 0.7


class Field:
    def __init__(self, path: Path, common: "Field | None" = None) -> None:
        self.name = path.stem
        lines = sections(path)
        types, relations = (list(map(columns, lines[part])) for part in ("types", "relations"))
        self._texts = lines["texts"]
        self._keys: dict[str, str] = dict(common._keys) if common else {}
        self._things: dict[str, list[str]] = dict(common._things) if common else {}
        for name, *_, things in types:
            self._keys.setdefault(name, f"{self.name}/{name}")
            self._things[name] = items(things)
        self.types = [
            type_entry(key, [name, *items(others)], description, self._parent(name, parent))
            for name, others, description, parent, _ in types
            if (key := self._keys[name]).startswith(f"{self.name}/")
        ]
        self.relations = [
            relation_entry(f"{self.name}/{name}", [name, *items(others)], items(opposites), about)
            for name, others, opposites, about in relations
        ]
        self._symmetric = {r["id"] for r in self.relations if {*r["names"]} & {*r["reversed"]}}

    def records(self, swapped: bool = False) -> Iterator[Json]:
        """`swapped` texts have other things of the same types, so that those are learned too."""
        chance = random.Random(f"{SEED} {self.name}")
        unused: dict[str, list[str]] = {}

        def another(kind: str) -> str:
            if not unused.get(kind):
                unused[kind] = chance.sample(self._things[kind], len(self._things[kind]))
            return unused[kind].pop()

        for number, line in enumerate(self._texts):
            swaps = {
                words: another(kind)
                for words, kind in _MENTION.findall(line)
                if swapped and chance.random() < _SWAPPED_SHARE
            }
            yield {"id": f"{self.name}:{number}"} | self._record(line, swaps)

    def _parent(self, name: str, parent: str) -> str | None:
        if self.name == "common" and name in _MISCELLANEOUS:
            return "common/misc"
        return self._keys[parent] if parent and parent != name else None

    def _record(self, line: str, swaps: dict[str, str]) -> Json:
        marked, _, facts = map(str.strip, line.partition("=>"))
        text, *parts = _MENTION.split(marked)
        spans: dict[str, list[Span]] = {}
        kinds: dict[str, str] = {}
        for words, kind, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            written = swaps.get(words, words)
            written = written if text else written[0].upper() + written[1:]
            spans.setdefault(words.casefold(), []).append((len(text), len(text) + len(written)))
            kinds[words.casefold()] = self._keys[kind]
            text += written + after
        numbers = {words: number for number, words in enumerate(spans)}
        triples = set()
        for fact in items(facts):
            head, relation, tail = map(str.strip, fact.split(">"))
            first, second = (numbers[end.casefold()] for end in (head, tail))
            triples.add((first, second, key := f"{self.name}/{relation}"))
            if key in self._symmetric:
                triples.add((second, first, key))
        return {
            "text": text,
            "entities": [entity(text, spans[words], kinds[words]) for words in spans],
            "relations": [triple(*fact) for fact in sorted(triples)],
            "labelled": {
                "types": [*self._keys.values(), "common/misc"],
                "relations": [relation["id"] for relation in self.relations],
                "grouping": False,
            },
        }


def read_fields() -> list[Field]:
    """The first has only the types that all share."""
    common = Field(FOLDER / "common.txt")
    others = sorted(set(FOLDER.glob("*.txt")) - {FOLDER / "common.txt"})
    return [common, *(Field(path, common) for path in others)]
