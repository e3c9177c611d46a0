"""Which pronouns can stand for a wording, by its number, gender and animacy."""

from collections import Counter

from erica_plugins.text.first_names import first_name_gender
from erica_plugins.text.lexicon import looks_plural
from erica_plugins.text.names import Name
from erica_plugins.text.names.parsing import PERSON, VALUE
from erica_plugins.text.naming import Wording
from erica_plugins.text.phrases import Kind, word_set

_PEOPLE = frozenset({Kind.HE, Kind.SHE})
_NOUN_GENDERS = {
    **dict.fromkeys(word_set("uncle nephew grandfather grandson widower boyfriend"), Kind.HE),
    **dict.fromkeys(
        word_set("aunt niece grandmother granddaughter widow girlfriend actress"), Kind.SHE
    ),
}
# Of two genders in one cluster, one counts only if it is this many times as frequent.
_MAJORITY = 3


def agreeing_kinds(wording: Wording, name: Name, used: Counter[Kind]) -> frozenset[Kind]:
    """`name` is the wording parsed with the entity's type, and `used` the cluster's pronouns."""
    allowed = (
        _for_a_name(name, wording)
        if wording.phrase.kind == Kind.NAME
        else _for_a_noun(name, wording)
    )
    return frozenset(
        kind
        for kind in allowed
        if all(used[kind] >= _MAJORITY * used[other] for other in allowed - {kind})
    )


def _for_a_name(name: Name, wording: Wording) -> frozenset[Kind]:
    if name.type == VALUE:
        return frozenset()
    has_no_title = not name.titles and len(name.words) == 1
    gender = name.gender or (first_name_gender(name.words[0]) if has_no_title else None)
    if name.type == PERSON or (name.may_be_a_person and (name.gender or name.titles)):
        return frozenset({gender}) if gender else _PEOPLE
    may_be_several = looks_plural(wording.phrase.head_word) or "and" in name.words
    things = {Kind.IT, Kind.THEY} if may_be_several else {Kind.IT}
    if not name.may_be_a_person:
        return frozenset(things)
    return frozenset({gender} if gender else things | _PEOPLE)


def _for_a_noun(name: Name, wording: Wording) -> frozenset[Kind]:
    phrase = wording.phrase
    head = phrase.head_word
    is_list = "and" in phrase.key.split()[: phrase.head] or " , " in phrase.key
    if name.type == VALUE:
        return frozenset()
    if is_list or looks_plural(head):
        return frozenset({Kind.THEY})
    gender = phrase.gender or _NOUN_GENDERS.get(head) or (head.endswith("woman") and Kind.SHE)
    if gender:
        return frozenset({gender})
    if name.type is None:
        return _PEOPLE | {Kind.IT}
    return _PEOPLE if name.type == PERSON else frozenset({Kind.IT})
