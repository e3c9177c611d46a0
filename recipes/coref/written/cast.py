"""The people, firms and things of one written text.

A, C and R have one gender, and B, D and S the other. R and S share A's surname, and N shares A's
first name. O and P are organisations, L a place, and T and U things. E and F are people who have
no name, and G and H are plural.
"""

import re
from random import Random

from erica_plugins.text.phrases import Kind
from recipes.coref.names import first_name, invented, surname

ABBREVIATION_DOT = "·"
"""Stands for a full stop that ends no sentence, until the sentences have their capitals."""

_SLOT = re.compile(r"\$([A-Z])(?:\.([a-z]+)|/([\w-]+)/([\w-]+))?('s)?")
_TYPES = {"O": "ORG", "P": "ORG", "L": "LOC", "T": "MISC", "U": "MISC", "H": "MISC"}
_PRONOUNS = {
    Kind.HE: "he him his himself",
    Kind.SHE: "she her her herself",
    Kind.IT: "it it its itself",
}
_LISTS = {
    "job": "teacher nurse pilot lawyer chemist engineer baker judge senator coach painter editor "
    "surgeon farmer architect journalist novelist composer historian mayor diplomat "
    "physicist librarian geologist singer designer professor pharmacist sculptor poet "
    "accountant economist detective translator sailor violinist",
    "month": "January February March April May June July August September October November "
    "December",
    "day": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
}
_NOUNS = {
    "ORG": "company company company firm firm startup bank airline publisher charity retailer "
    "manufacturer studio agency insurer brewery university museum club",
    "LOC": "town city village port island region district",
    "MISC": "novel film album book play report song game app drug ship satellite engine painting",
}
_FIRM_ENDINGS = "Group Systems Labs Industries Holdings Inc· Ltd Corp· Media Partners Energy Foods"


class Cast:
    def __init__(self, places: list[str], random: Random) -> None:
        self._places, self._random = places, random
        self._genders = random.sample([Kind.HE, Kind.SHE], 2)
        self._members: dict[str, dict[str, str]] = {}

    def type_of(self, key: str) -> str:
        return (key[1:] or "MISC") if key[0] == "_" else _TYPES.get(key, "PER")

    def fill(self, pattern: str) -> str:
        return _SLOT.sub(self._slot, re.sub(r"@([a-z]+)", lambda m: self._fresh(m[1]), pattern))

    def _slot(self, match: re.Match[str]) -> str:
        key, form, masculine, feminine, mark = match.groups(default="")
        if masculine:
            return (masculine if self._gender(key) == Kind.HE else feminine) + mark
        forms = self._member(key)
        words = self._random.choice(forms[form or "name"].split("|"))
        return words + mark if form in ("noun", "bare") else f"[{key} {words}{mark}]"

    def _fresh(self, name: str) -> str:
        random = self._random
        if name in _LISTS:
            return random.choice(_LISTS[name].split())
        return {
            "year": lambda: str(random.randint(1850, 2024)),
            "number": lambda: str(random.randint(2, 28)),
            "place": lambda: random.choice([invented(random), *random.sample(self._places, 3)]),
            "firm": lambda: self._thing("O")["name"],
            "word": lambda: invented(random),
        }[name]()

    def _gender(self, key: str) -> Kind:
        return Kind.IT if key in _TYPES else self._genders[key in "BDSF"]

    def _member(self, key: str) -> dict[str, str]:
        if key not in self._members:
            pronouns = zip(
                ("he", "him", "his", "self"), _PRONOUNS[self._gender(key)].split(), strict=True
            )
            forms = self._thing(key) if key in _TYPES else self._person(key)
            forms |= {"the": f"the {forms['noun']}", "bare": forms["name"]}
            self._members[key] = forms | dict(pronouns)
        return self._members[key]

    def _person(self, key: str) -> dict[str, str]:
        random, gender = self._random, self._gender(key)
        first = self._member("A")["first"] if key == "N" else first_name(gender, random)
        last = self._member("A")["last"] if key in "RS" else surname(random)
        dot = random.choice(["", ABBREVIATION_DOT])
        title = "Mr" if gender == Kind.HE else random.choice(["Mrs", "Ms", "Ms"])
        full, mr = f"{first} {last}", f"{title}{dot} {last}"
        role = random.choice([f"Dr{dot}", f"Dr{dot}", "Professor", "Captain", "Judge", "Senator"])
        name, again = random.choices(
            [(full, f"{last}|{last}|{last}|{first}|{full}|{mr}"), (first, first), (mr, mr)],
            [6, 3, 1],
        )[0]
        forms = {"first": first, "last": last, "full": full, "mr": mr, "dr": f"{role} {last}"}
        return forms | {"name": name, "again": again, "noun": self._fresh("job")}

    def _thing(self, key: str) -> dict[str, str]:
        random, kind = self._random, _TYPES[key]
        name = short = invented(random)
        if kind == "ORG" and random.random() < 0.5:
            name = f"{short} {random.choice(_FIRM_ENDINGS.split())}"
        elif kind == "LOC" and random.random() < 0.5:
            name = short = random.choice(self._places)
        noun = random.choice(_NOUNS[kind].split())
        return {"name": name, "again": f"{name}|{short}", "noun": noun}
