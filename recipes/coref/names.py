"""Names of people, real and invented. Run as a module, it writes the package's first names."""

import pkgutil
from collections import Counter, defaultdict
from functools import cache
from importlib import import_module
from itertools import groupby
from random import Random

from erica_plugins.text.first_names import TABLE
from erica_plugins.text.phrases import Kind

_AGREEMENT = 0.8
_COMMON_LOCALES = ("en_US", "en_GB", "en_NZ", "de_AT", "fr_FR", "es_MX", "no_NO", "en_IN")
_LISTS = {
    Kind.HE: ("first_names_male", "first_romanized_names_male"),
    Kind.SHE: ("first_names_female", "first_romanized_names_female"),
    None: ("last_names", "last_romanized_names"),
}
_SYLLABLES = (
    "al ar bel bor bran cal cor dal dor el fen gal hal is jor kar lin lor mar mer nor or pel quin "
    "ral ros sel sol tal tor ul val ven ver wen yar zan zel"
)
_ENDINGS = "a an ax by don ex ia ick in is o on ora ton um us va wick worth yn"


def first_name(gender: Kind, random: Random) -> str:
    """A fifth are spliced from two names, so that a model also learns from their endings."""
    draw = random.random()
    names = _first_names(gender, is_common=draw > 0.55)
    name = random.choice(names)
    if draw < 0.2:
        name = random.choice(names)[: random.randint(2, 3)] + name[-random.randint(3, 4) :].lower()
    return name


def surname(random: Random) -> str:
    draw = random.random()
    return invented(random) if draw < 0.2 else random.choice(_surnames(is_common=draw > 0.5))


def invented(random: Random) -> str:
    syllables = random.choices(_SYLLABLES.split(), k=random.randint(1, 2))
    return "".join([*syllables, random.choice(_ENDINGS.split())]).title()


def write_table() -> None:
    lines = ["# First names that Faker (MIT licence) lists for one gender. See recipes/coref."]
    for gender in (Kind.HE, Kind.SHE):
        names = sorted(name.lower() for name in _first_names(gender, is_common=False))
        lines += [f"{gender.name}\t{' '.join(row)}" for _, row in groupby(names, lambda n: n[0])]
    TABLE.write_text("\n".join(lines) + "\n", "utf-8")


@cache
def _first_names(gender: Kind, is_common: bool) -> list[str]:
    from spacy.lang.en import STOP_WORDS

    votes: defaultdict[str, Counter[Kind]] = defaultdict(Counter)
    for kind in (Kind.HE, Kind.SHE):
        for name in _listed(kind, is_common=False):
            votes[name][kind] += 1
    return sorted(
        name
        for name in set(_listed(gender, is_common))
        if votes[name][gender] >= _AGREEMENT * votes[name].total()
        and name.lower() not in STOP_WORDS
    )


@cache
def _surnames(is_common: bool) -> list[str]:
    return sorted(set(_listed(None, is_common)))


def _listed(gender: Kind | None, is_common: bool) -> list[str]:
    """Each name once for each locale that has it, if it is one word in Latin letters."""
    from faker.providers import person

    every = [module.name for module in pkgutil.iter_modules(person.__path__)]
    names = []
    for locale in _COMMON_LOCALES if is_common else every:
        provider = import_module(f"{person.__name__}.{locale}").Provider
        for attribute in _LISTS[gender]:
            if not isinstance(listed := getattr(provider, attribute, ()), property):
                names += sorted(set(listed))
    return [n for n in names if len(n) > 2 and n.isalpha() and n.istitle() and max(n) < "\u0250"]


if __name__ == "__main__":
    write_table()
