"""KnowledgeNet's properties in terms of our relations."""

import re
from typing import NamedTuple


class Property(NamedTuple):
    """A relation that starts with `~` runs from the object to the subject."""

    subject_type: str
    object_type: str
    counts_as: tuple[str, ...]


PROPERTIES = {
    "DATE_OF_BIRTH": Property("PER", "TIME", ("P569",)),
    "DATE_OF_DEATH": Property("PER", "TIME", ("P570",)),
    "PLACE_OF_BIRTH": Property("PER", "LOC", ("P19",)),
    "PLACE_OF_RESIDENCE": Property("PER", "LOC", ("P551",)),
    "NATIONALITY": Property("PER", "LOC", ("P27",)),
    "EMPLOYEE_OR_MEMBER_OF": Property(
        "PER", "ORG", ("P108", "P463", "P54", "P102", "P241", "~P169")
    ),
    "EDUCATED_AT": Property("PER", "ORG", ("P69",)),
    "POLITICAL_AFFILIATION": Property("PER", "ORG", ("P102",)),
    "CHILD_OF": Property("PER", "PER", ("P22", "P25", "~P40")),
    "SPOUSE": Property("PER", "PER", ("P26", "~P26")),
    "CEO": Property("ORG", "PER", ("P169",)),
    "SUBSIDIARY_OF": Property("ORG", "ORG", ("P749", "P127", "~P355")),
    "FOUNDED_BY": Property("ORG", "", ("P112",)),
    "DATE_FOUNDED": Property("ORG", "TIME", ("P571",)),
    "HEADQUARTERS": Property("ORG", "LOC", ("P159",)),
}
CHIEF_EXECUTIVE = "P169"
"""Not among the 96 relations."""

PRONOUNS = {
    "he": ("he", "him", "his", "himself"),
    "she": ("she", "her", "hers", "herself"),
    "it": ("it", "its", "itself"),
    "they": ("they", "them", "their", "themselves"),
    "I": ("i", "me", "my", "myself", "we", "us", "our", "ourselves", "you", "your"),
    "who": ("who", "whom", "whose", "which", "that", "where", "there"),
}
_PRONOUN_OF = {form: pronoun for pronoun, forms in PRONOUNS.items() for form in forms}

_PARTY = re.compile(r"\b(Party|Democrat\w*|Republicans?|Labour|Conservatives?|Liberals?)\b")
_FORCES = re.compile(r"\b(Army|Navy|Air Force|Marines?|Corps|Guard|Regiment)\b")
_SPORT = re.compile(r"\b(footballer|cricketer|drafted|play(s|ed|ing) (\w+ ){0,3}for|on loan)\b")
_MEMBER = re.compile(r"(?i)\b(member|fellow)s? (of|in)( the)? $|\bband,? $")


def pronoun_of(word: str) -> str | None:
    """The key in `PRONOUNS`. "US" and "WHO" are names."""
    return None if len(word) > 1 and word.isupper() else _PRONOUN_OF.get(word.lower())


def has_only_names(row: dict) -> bool:
    """Whether every argument of the row's facts is a name or a date."""
    return not any(pronoun_of(end["text"]) for fact in row["facts"] for end in fact.values())


def stated(name: str, before: str, target: str, sex: str | None) -> tuple[str, ...]:
    """Which of a property's relations a fact states. `target`, its object, follows `before`."""
    match name:
        case "EMPLOYEE_OR_MEMBER_OF":
            return (_membership(before, target),)
        case "CHILD_OF":
            if word := re.search(r"(?i)\b(father|mother)(,| was| is)? $", before):
                sex = "he" if word[1].lower() == "father" else "she"
            return ("~P40", *{"he": ["P22"], "she": ["P25"]}.get(sex or "", []))
        case "SUBSIDIARY_OF":
            return ("P749", "~P355")
        case "CEO":
            return ("~P108",)
    return PROPERTIES[name].counts_as


def _membership(before: str, target: str) -> str:
    clues = (
        ("P102", _PARTY, target),
        ("P241", _FORCES, target),
        ("P54", _SPORT, before),
        ("P463", _MEMBER, before),
    )
    return next((relation for relation, clue, text in clues if clue.search(text)), "P108")
