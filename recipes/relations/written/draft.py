"""A text in the making: its entities, how they have been named, and what it says of them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from random import Random
from typing import Any

from recipes.relations.written.facts import Fact, label
from recipes.relations.written.names import Names

# A span travels through rewriting inside control characters, and gets its offsets last.
_SPAN = re.compile("\x01(\\d+)\x02(.*?)([\x03\x04])")
_PRONOUNS = {
    "male": {"he": "he", "his": "his", "him": "him"},
    "female": {"he": "she", "his": "her", "him": "her"},
    "": {"he": "it", "his": "its", "him": "it"},
}
_A_BEFORE_VOWEL = re.compile(r"\b([Aa]) (?=(\x01\d+\x02)?(?![Uu]ni|uti|U\.|Eu|Uk|one)[aeiouAEIOU])")
_LEGAL_FORM = re.compile(r" (Inc\.|Corp\.|Co\.|Ltd\.?|LLC|plc|AG|GmbH|AB|SA|Group|Holdings)$")
_TAKES_THE = re.compile(
    r"^(University|College|Institute|Bank|Battle|Siege|Department|Ministry|Order|United|Gulf) "
    r"|(Party|Agency|Council|Commission|Association|Union|Institute|Foundation|Committee|Authority"
    r"|Award|Prize|Medal|War|Cup|Games|Championships?|Festival|League|River|Sea|Army|Navy|Force"
    r"|Mountains|Islands|Peninsula|Assembly|Parliament|Museum|Society|Church|Bureau|Alliance)$"
)


@dataclass
class Entity:
    number: int
    kind: str
    name: str
    short: str
    gender: str = ""
    gender_shows: bool = True
    mentioned: bool = False
    shortened: bool = False

    def mention(self, text: str) -> str:
        self.mentioned = True
        return f"\x01{self.number}\x02{text}\x03"

    def reference(self, text: str) -> str:
        return f"\x01{self.number}\x02{text}\x04"

    def pronoun(self, case: str) -> str:
        return self.reference(_PRONOUNS[self.gender][case])

    @property
    def acronym(self) -> str:
        initials = "".join(word[0] for word in self.name.split() if word[0].isupper())
        return initials if len(initials) > 1 else self.name[:3].upper()


def tidy(text: str) -> str:
    """Mends the seams between the parts of a sentence."""
    text = re.sub(r" +", " ", text)
    text = re.sub(r" ?\n ?", "\n", text).strip(" ")
    text = re.sub(r" (?=[,.;:?!)]|'s\b)", "", text)
    text = re.sub(r",+(?=[,.;:?!)\n]|$)", "", text)
    text = text.replace(".\x03.", ".\x03")
    text = _A_BEFORE_VOWEL.sub(r"\1n ", text)
    text = re.sub(r"\b([Tt]he|[Aa]n?) the\b", r"\1", text)
    text = re.sub(r"\bthe (?=\x01\d+\x02The )", "", text)
    start = r"(^\"?|(?<!Mr)(?<!Ms)(?<!Dr)(?<!\b[A-Zb])(?<!\bc)[.?!] \"?|\n)(\x01\d+\x02)?[a-z]"
    return re.sub(start, lambda match: match[0][:-1] + match[0][-1].upper(), text)


class Draft:
    def __init__(self, names: Names, random: Random) -> None:
        self.entities: list[Entity] = []
        self.stated: list[Fact] = []
        self.arguable: list[Fact] = []
        self.tempting: list[Fact] = []
        self.bare_names = False
        self._names = names
        self._random = random

    @property
    def traits(self) -> list[str]:
        return [entity.gender or entity.kind for entity in self.entities]

    def type_of(self, entity: Entity) -> str:
        return self._names.kinds[entity.kind].type

    def new(self, kind: str, gender: str = "", namesake: Entity | None = None) -> Entity:
        while True:
            if kind == "P":
                entity = self._person(gender, namesake)
            else:
                shapes = self._names.kinds[kind].shapes
                if self.bare_names and kind in ("O", "C") and self._random.random() < 0.7:
                    shapes = "@coined"
                name = self._names.draw(shapes, self._random)
                short = _LEGAL_FORM.sub("", name) if kind == "O" else name
                entity = Entity(len(self.entities), kind, name, short)
            if all(entity.name not in (other.name, other.short) for other in self.entities):
                self.entities.append(entity)
                return entity

    def _person(self, gender: str, namesake: Entity | None) -> Entity:
        random = self._random
        gender = gender or random.choice(["male", "female"])
        real = random.random() < 0.8
        first = self._names.draw(f"%{gender}" if real else f"%%{gender}", random)
        last = self._names.draw(self._names.kinds["P"].shapes, random)
        short = first if random.random() < 0.15 else last
        if namesake and " " in namesake.name and not namesake.shortened:
            last, short = namesake.name.split()[-1], first
            namesake.short = namesake.name.split()[0]
        middle = self._names.draw("@initial.", random) if random.random() < 0.07 else ""
        name = " ".join(filter(None, [first, middle, last]))
        if not namesake and random.random() < 0.07:
            name, real = short, real and short == first
        return Entity(len(self.entities), "P", name, short, gender, real)

    def name(self, entity: Entity, bare: bool = False) -> str:
        """The full name at first, and mostly a short one later."""
        text = entity.name
        if entity.mentioned and self._random.random() < 0.8:
            text, entity.shortened = entity.short, True
        article = not bare and entity.kind not in ("P", "W", "G", "C") and _TAKES_THE.search(text)
        return ("the " if article and not text.startswith("The ") else "") + entity.mention(text)

    def description(self, entity: Entity) -> str:
        nouns = self._names.kinds[entity.kind].descriptions.split("|")
        return entity.reference(f"the {self._random.choice(nouns)}")

    def has_rival(self, entity: Entity) -> bool:
        """Whether a pronoun for `entity` could stand for another that has been named."""
        others = [other for other in self.entities if other is not entity and other.mentioned]
        if entity.gender:
            people = [other for other in others if other.gender]
            return any(other.gender == entity.gender or not other.gender_shows for other in people)
        return any(self.type_of(other) in (self.type_of(entity), "MISC") for other in others)

    def record(self, marked: str) -> dict[str, Any]:
        """The finished text, in the project's JSON. Entities keep their numbers."""
        entities: list[dict[str, Any]] = [
            {"name": entity.name, "type": self.type_of(entity), "mentions": [], "references": []}
            for entity in self.entities
        ]
        text, done = "", 0
        for match in _SPAN.finditer(marked):
            text += marked[done : match.start()]
            spans = entities[int(match[1])]["mentions" if match[3] == "\x03" else "references"]
            spans.append({"start": len(text), "end": len(text) + len(match[2])})
            text, done = text + match[2], match.end()
        true, unknown = label(self.stated, self.arguable, self.traits)
        return {
            "text": text + marked[done:],
            "entities": entities,
            "relations": [{"head": h, "tail": t, "relation": r} for r, h, t in true],
            "labelled": {"except": [{"head": h, "tail": t, "relation": r} for r, h, t in unknown]},
        }
