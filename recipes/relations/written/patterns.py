"""Reads the pattern files. README.md beside this file describes their notation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

HERE = Path(__file__).parent
_CHOICE = re.compile(r"\{([^{}\[\]]*)\}|\[([^{}\[\]]*)\]")
_WORD_LIST = re.compile(r"@([a-z_]+)")


@dataclass(frozen=True)
class Claim:
    """What a pattern says of two slots: stated (""), unknown ("?") or tempting but false ("!")."""

    mark: str
    relation: str
    head: str
    tail: str


@dataclass(frozen=True)
class Pattern:
    form: str
    subject: str
    text: str
    claims: tuple[Claim, ...]

    @property
    def states_a_fact(self) -> bool:
        return any(not claim.mark for claim in self.claims)

    def also_of(self, slot: str, other: str) -> Pattern:
        """This pattern, saying of `other` all that it says of `slot`."""
        heads = (replace(claim, head=other) for claim in self.claims if claim.head == slot)
        tails = (replace(claim, tail=other) for claim in self.claims if claim.tail == slot)
        return replace(self, claims=(*self.claims, *heads, *tails))


@dataclass
class Section:
    """Wordings of one fact. `weight` is how often it is drawn, whatever their number."""

    name: str
    weight: float
    can_be_planned: bool
    patterns: list[Pattern] = field(default_factory=list)


def content_lines(path: Path) -> Iterator[str]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            yield line.rstrip()


def read_table(path: Path) -> dict[str, str]:
    """Reads `key: value` lines, where an indented line continues the one above."""
    joined = "\n".join(content_lines(path)).replace("\n  ", "")
    return dict(line.split(": ", 1) for line in joined.splitlines())


def _claims(text: str) -> tuple[Claim, ...]:
    claims = []
    for part in filter(str.strip, text.split(";")):
        relation, head, tail = part.split()
        mark = relation[0] if relation[0] in "?!" else ""
        claims.append(Claim(mark, relation.removeprefix(mark), head, tail))
    return tuple(claims)


def read_sections(paths: Iterable[Path]) -> list[Section]:
    sections: list[Section] = []
    shared: tuple[Claim, ...] = ()
    for path in sorted(paths):
        for line in content_lines(path):
            body, _, claims = line.partition(" => ")
            if body.startswith("== "):
                name, weight, *flags = body[3:].split()
                sections.append(Section(name, float(weight), "fixed" not in flags))
                shared = _claims(claims)
                continue
            label, text = body.split(" ", 1)
            subject, _, form = label.rpartition(".")
            text = text.replace("\\n", "\n")
            sections[-1].patterns.append(Pattern(form, subject, text, shared + _claims(claims)))
    return sections


class Words:
    """The word lists that patterns name with `@`, and the forms of verbs."""

    def __init__(self) -> None:
        self.lists = read_table(HERE / "words.txt")
        forms = (entry.split() for entry in self.lists["irregular"].split("|"))
        self._irregular = {base: (past, participle) for base, past, participle in forms}

    def expand(self, text: str, random: Random) -> str:
        """Makes every choice in `text`, and leaves its slots."""

        def choose(match: re.Match[str]) -> str:
            if match[1] is not None:
                return random.choice(match[1].split("|"))
            return random.choice(match[2].split("|")) if random.random() < 0.4 else ""

        while True:
            text, choices = _CHOICE.subn(choose, text)
            if not choices:
                text, lists = _WORD_LIST.subn(lambda name: f"{{{self.lists[name[1]]}}}", text)
                if not lists:
                    return text

    def verb(self, base: str) -> dict[str, str]:
        stem = re.sub(r"(?<=[^aeiou])y$", "ie", base)
        regular = stem.removesuffix("e") + "ed"
        past, participle = self._irregular.get(base, (regular, regular))
        present = stem + ("es" if re.search(r"(s|sh|ch|o|x)$", base) else "s")
        present = {"be": "is", "have": "has"}.get(base, present)
        return {"base": base, "present": present, "past": past, "participle": participle}
