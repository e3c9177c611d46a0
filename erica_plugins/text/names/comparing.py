"""Whether two names can be one thing's."""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

from erica_plugins.text.first_names import first_name_gender
from erica_plugins.text.names.parsing import ORGANISATION, PERSON, PLACE, VALUE, Name
from erica_plugins.text.names.places import places_of, usual_place
from erica_plugins.text.names.vocabulary import (
    CORPORATE_WORDS,
    KIND_WORDS,
    LITTLE_WORDS,
    MAKES_ANOTHER_NAME,
    NICKNAMES,
    ORGANISATION_WORDS,
    PLACE_WORDS,
    STATE_WORDS,
    TAKES_A_SURNAME,
    THING_WORDS,
)
from erica_plugins.text.phrases import PREPOSITIONS

Words = Sequence[str]
# Writers use these for one another.
_LOOSE_LEGAL_FORMS = ({"inc", "corp", "co"}, {"ltd", "co"})


def is_form_of(short: Name, full: Name) -> bool:
    """Whether a text that has named something `full` may also call it `short`."""
    if clash(short, full):
        return False
    if short.letters == full.letters:
        return short.type == full.type or not (short.type and full.type and _is_a_pun(short, full))
    if VALUE in (short.type, full.type):
        return False
    if (short.is_acronym and short.letters in full.acronyms) or _is_place_form(short, full):
        return short.type != PERSON or full.type in (PERSON, None)
    if short.type and full.type and short.type != full.type:
        return False
    kind = short.type or full.type
    if kind == PERSON or short.titles or full.titles:
        return full.may_be_a_person and _is_personal_form(short, full, is_sure=kind == PERSON)
    if kind == PLACE:
        return _is_short_for_a_place(short.words, full.words)
    is_personal = short.may_be_a_person and full.may_be_a_person and kind is None
    return (is_personal and _is_personal_form(short, full, is_sure=False)) or _is_shortened(
        short, full, kind
    )


def compatible(first: Name, second: Name) -> bool:
    return is_form_of(first, second) or is_form_of(second, first)


def conflict(first: Name, second: Name) -> bool:
    """Whether only the text's own word could make these one thing's names.

    "Peter" and "Lunde" are neither compatible nor in conflict: both are forms of "Peter Lunde".
    """
    if compatible(first, second):
        return False
    if clash(first, second):
        return True
    short, full = sorted((first, second), key=lambda name: len(name.words))
    if len(short.words) == 1:
        are_surnames = not any(TAKES_A_SURNAME.isdisjoint(name.titles) for name in (short, full))
        return are_surnames or short.words[0] in full.words
    # "Peter Lunde" and "P. K. Lunde" each give a part of "Peter K. Lunde".
    are_people = short.may_be_a_person and full.may_be_a_person
    has_an_initial = any(len(word) == 1 for word in (*short.words, *full.words))
    return not (
        are_people
        and has_an_initial
        and short.words[-1] == full.words[-1]
        and all(
            _is_given_name(*sorted(pair, key=len))
            for pair in zip(short.words[:-1], full.words[:-1], strict=False)
        )
    )


def clash(first: Name, second: Name) -> bool:
    """Whether what stands around the words differs: Mr and Mrs, Jr and Sr, Ltd and GmbH."""
    titles, forms = {*first.titles, *second.titles}, {first.legal_form, second.legal_form}
    return bool(
        (first.generation and second.generation and first.generation != second.generation)
        or (len(forms - {None}) > 1 and forms not in _LOOSE_LEGAL_FORMS)
        or {"mrs", "miss"} <= titles
        or (titles and first.gender and second.gender and first.gender != second.gender)
    )


def can_be_one(names: Iterable[Name], aliases: Collection[tuple[Name, Name]] = ()) -> bool:
    """Whether all are forms of one of them, or of names that `aliases` pair, with no conflict."""
    distinct = sorted(dict.fromkeys(names), key=lambda name: -len(name.words))
    for fullest in distinct:
        families = _families(fullest, distinct, aliases)
        if len(families) == len(distinct):
            return not any(
                (conflict if families[first] == families[second] else clash)(first, second)
                for first, second in combinations(distinct, 2)
                if not _are_paired(first, second, aliases)
            )
    return not distinct


def _are_paired(first: Name, second: Name, aliases: Collection[tuple[Name, Name]]) -> bool:
    return (first, second) in aliases or (second, first) in aliases


def _families(
    fullest: Name, names: list[Name], aliases: Collection[tuple[Name, Name]]
) -> dict[Name, Name]:
    """For each name that can be reached, `fullest` or the alias that it is a form of."""
    families, waiting = {fullest: fullest}, [fullest]
    for full in waiting:
        for name in names:
            is_alias = _are_paired(name, full, aliases)
            if name not in families and (is_alias or is_form_of(name, full)):
                families[name] = name if is_alias else families[full]
                waiting.append(name)
    return families


def _is_a_pun(first: Name, second: Name) -> bool:
    """Jordan the person is not Jordan the country. Taggers confuse the other types too often."""
    return PERSON in (first.type, second.type) and PLACE in (first.type, second.type)


def _is_place_form(short: Name, full: Name) -> bool:
    if PERSON in (short.type, full.type) or short.titles or full.titles or full.legal_form:
        return False
    if (place := usual_place(short.letters)) and place == usual_place(full.letters):
        return not places_of(full.letters)
    # Julian is not from Julia.
    return full.letters in places_of(short.letters) and (
        PLACE in (short.type, full.type) or not first_name_gender(short.words[0])
    )


def _is_personal_form(short: Name, full: Name, is_sure: bool) -> bool:
    """`is_sure` is whether a type says that they are people."""
    words, all_words = short.words, full.words
    if len(words) > len(all_words) or not short.may_be_a_person:
        return False
    if not is_sure and (all_words[0] in MAKES_ANOTHER_NAME or "of" in all_words[: -len(words)]):
        return False
    if len(words) == 1:
        if words[0] == all_words[-1]:
            return "of" not in all_words
        is_first_name = words[0] == all_words[0] and full.gender is not None
        if is_first_name and not TAKES_A_SURNAME.isdisjoint(short.titles):
            return False
        return len(words[0]) > 1 and words[0] in (all_words if is_sure else all_words[:1])
    if words[-1] != all_words[-1]:
        # Some have two surnames, and some an epithet: "Ilsa Voss Quill", "Olaf II of Norway".
        return is_sure and _in_order(words, all_words) and words[-1] in all_words
    is_given_first = _is_given_name(words[0], all_words[0]) or words[0] in all_words
    return is_given_first and _in_order(words[:-1], all_words[:-1])


def _in_order(words: Words, all_words: Words) -> bool:
    rest = iter(all_words)
    return all(any(_is_given_name(word, other) for other in rest) for word in words)


def _is_given_name(short: str, full: str) -> bool:
    """An initial and "Chris" are short for a name. "Paul" is not short for "Paula"."""
    is_clipped = len(short) == 1 or (len(short) > 2 and len(full) - len(short) > 2)
    return short == full or NICKNAMES.get(short) == full or (is_clipped and full.startswith(short))


def _is_short_for_a_place(words: Words, all_words: Words) -> bool:
    """Austria is the Republic of Austria, and Kansas is not Kansas City."""
    before, after = all_words[: -len(words)], all_words[len(words) :]
    if all_words[-len(words) :] == words:
        return before == ("mount",) or ("of" in before and STATE_WORDS.issuperset(before))
    return all_words[: len(words)] == words and (
        after in (("province",), ("state",), ("region",), ("dc",)) or after[:2] == ("of", "america")
    )


def _is_shortened(short: Name, full: Name, kind: str | None) -> bool:
    """For organisations and things: the start of the name, or its end."""
    words, all_words = short.words, full.words
    if len(words) >= len(all_words) or LITTLE_WORDS.issuperset(words) or short.legal_form:
        return False
    if kind is None and _is_short_for_a_place(words, all_words):
        return True
    if all_words[: len(words)] == words:
        rest = all_words[len(words) :]
        if any(word[0].isdigit() or word in ("ii", "iii") for word in rest) or rest[0] == "and":
            return False
        if rest[0] in PREPOSITIONS:
            return words[-1] in KIND_WORDS or len(words) > 1
        if len(words) > 1:
            return CORPORATE_WORDS.issuperset(rest) or (
                words[-1] not in KIND_WORDS
                and len(rest) == 1
                and kind == ORGANISATION
                and rest[0] in ORGANISATION_WORDS
            )
        is_named_after = rest[-1] in PLACE_WORDS or rest[-1] in THING_WORDS
        is_ordinary = words[0] in MAKES_ANOTHER_NAME or usual_place(words[0])
        return not is_ordinary and (kind == ORGANISATION or not is_named_after)
    if all_words[-len(words) :] == words:
        before = all_words[-len(words) - 1]
        is_a_head = words[-1] in KIND_WORDS or words[-1].endswith("s")
        return is_a_head and before not in MAKES_ANOTHER_NAME | LITTLE_WORDS
    return False
