"""Takes the spelling of a name apart."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import filterfalse
from unicodedata import combining, normalize

from erica_plugins.text.first_names import first_name_gender
from erica_plugins.text.names.vocabulary import (
    DEGREES,
    GENERATIONS,
    KIND_WORDS,
    LEGAL_FORMS,
    LITTLE_WORDS,
    SHORT_WORDS,
    TITLE_GENDERS,
    TITLES,
)
from erica_plugins.text.phrases import DETERMINERS, PRONOUNS, Kind

PERSON, ORGANISATION, PLACE, VALUE = "PER", "ORG", "LOC", "VALUE"
_TYPES = {
    label: known
    for known, labels in {
        PERSON: "per person people human",
        ORGANISATION: "org organization organisation company",
        PLACE: "loc location place gpe city country",
        VALUE: "time date num number cardinal ordinal money percent quantity",
    }.items()
    for label in labels.split()
}
POSSESSIVE = re.compile(r"\s?['’][sS]\Z|(?<=s)\s?['’]\Z")
_WORD = re.compile(r"[^\W_]+[+#]*|&")
_APOSTROPHE = re.compile(r"\s?['’](?=s\b)|(?<=\w)['’](?=\w)|\xad")
_DOTTED = re.compile(r"(?<![\w.])(?:[^\W\d_]\.){1,5}[^\W\d_](?!\w)|Ph\.D")
_LETTERS_WITH_A_STROKE = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)
_MINOR_WORDS = LITTLE_WORDS | DETERMINERS.keys()
_LONGEST_ACRONYM = 8


@dataclass(frozen=True)
class Name:
    """Two are equal if they differ only in case, accents, punctuation, "the" or `'s`."""

    words: tuple[str, ...]
    """Folded, and without the parts below. An initial is a word."""
    titles: tuple[str, ...] = ()
    generation: str | None = None
    legal_form: str | None = None
    type: str | None = None
    """`PER`, `ORG`, `LOC`, `VALUE` for dates and numbers, or the type as it was given."""
    is_acronym: bool = field(default=False, compare=False)
    spelling: str = field(default="", compare=False)

    @cached_property
    def letters(self) -> str:
        """The words with no spaces, so that "Kelvar Mills" and "KelvarMills" are alike."""
        return (" " if self.type == VALUE else "").join(self.words)

    @cached_property
    def key(self) -> str:
        """Equal for spellings of the very same name, whatever their types."""
        parts = (*self.titles, self.letters, self.generation, self.legal_form)
        return " ".join(filter(None, parts))

    @cached_property
    def acronyms(self) -> frozenset[str]:
        """With and without the little words and the legal form."""
        if self.is_acronym or self.type == VALUE:
            return frozenset()
        main = [word for word in self.words if word not in LITTLE_WORDS]
        wordings = (main, self.words, [word for word in self.words if word not in ("the", "and")])
        found = {"".join(word[0] for word in words) for words in wordings}
        found |= {acronym + self.legal_form[0] for acronym in found if self.legal_form}
        found |= {self.titles[0][0] + acronym for acronym in found if self.titles}
        return frozenset(acronym for acronym in found if len(acronym) > 1)

    @cached_property
    def may_be_a_person(self) -> bool:
        if self.type is not None:
            return self.type == PERSON
        has_a_number = any(word[0].isdigit() for word in self.words)
        is_a_thing = not (KIND_WORDS.isdisjoint(self.words) and "and" not in self.words)
        return not (self.legal_form or has_a_number or is_a_thing)

    @cached_property
    def gender(self) -> Kind | None:
        """What a title or, failing that, a first name before a surname shows."""
        if titled := next(filter(None, map(TITLE_GENDERS.get, self.titles)), None):
            return titled
        has_a_first_name = self.may_be_a_person and len(self.words) > 1
        return first_name_gender(self.words[0].title()) if has_a_first_name else None


@lru_cache(maxsize=1 << 14)
def parse_name(spelling: str, entity_type: str | None = None) -> Name:
    """`entity_type` may be any label. People, organisations, places and values have own rules."""
    kind = _TYPES.get(entity_type.casefold(), entity_type) if entity_type else None
    written = _written_words(spelling)
    words = [_folded(word) for word in written] or [spelling.strip() or " "]
    if kind == VALUE:
        return Name(tuple(words), type=kind, spelling=spelling)
    first, last = int(len(words) > 1 and words[0] == "the"), len(words)
    legal_form = generation = None
    while kind not in (PERSON, PLACE) and last - first > 1 and _is_legal_form(written[last - 1]):
        legal_form = legal_form or LEGAL_FORMS[words[last - 1]]
        last -= 1 + (last - first > 2 and words[last - 2] == "and")
    titles = []
    if kind == PERSON or (kind is None and not legal_form and KIND_WORDS.isdisjoint(words)):
        while last - first > 2 and words[last - 1] in DEGREES:
            last -= 1
        is_regnal = last - first == 2 and words[last - 1].startswith("i")
        if last - first > 1 and words[last - 1] in GENERATIONS and not is_regnal:
            last -= 1
            generation = GENERATIONS[words[last]]
        while last - first > 1 and words[first] in TITLES and words[first + 1] != "of":
            titles.append(words[first])
            first += 1
    core = written[first:last]
    is_acronym = len(core) == 1 and core[0].isupper() and 1 < len(core[0]) <= _LONGEST_ACRONYM
    if len(core) > 1 and all(len(word) == 1 or word == "and" for word in words[first:last]):
        words[first:last] = ["".join(word for word in words[first:last] if word != "and")]
        last, is_acronym = first + 1, True
    kept = tuple(SHORT_WORDS.get(word, word) for word in words[first:last])
    return Name(kept, tuple(titles), generation, legal_form, kind, is_acronym, spelling)


@lru_cache(maxsize=1 << 14)
def is_proper_name(spelling: str) -> bool:
    """False of pronouns and of descriptions such as "the firm". It goes by the capitals."""
    words = _written_words(spelling)
    if len(words) == 1 and words[0].lower() in PRONOUNS and words[0] not in ("US", "WHO"):
        return False
    main = [word for word in words if _folded(word) not in _MINOR_WORDS]
    return any(not word.isdigit() for word in main) and not any(
        word.islower() and not word[0].isdigit() for word in main
    )


def _written_words(spelling: str) -> list[str]:
    text = POSSESSIVE.sub("", normalize("NFKD", spelling).strip())
    text = _APOSTROPHE.sub("", text if text.isascii() else "".join(filterfalse(combining, text)))

    def undotted(match: re.Match[str]) -> str:
        """The letters of "J.K. Lunde" are initials, and those of "Kelvar S.A." are one word."""
        is_last = not text[match.end() :].strip(". ")
        return match[0].replace(".", "" if is_last or match[0] in ("U.S", "U.K", "U.N") else " ")

    return _WORD.findall(_DOTTED.sub(undotted, text))


def _folded(word: str) -> str:
    return "and" if word == "&" else word.casefold().translate(_LETTERS_WITH_A_STROKE)


def _is_legal_form(word: str) -> bool:
    """A form such as "AS" or "SpA" is an ordinary word without its capitals."""
    is_ordinary = word.lower() in ("as", "spa", "se", "sa") and word[1:].islower()
    return word.lower() in LEGAL_FORMS and not is_ordinary
