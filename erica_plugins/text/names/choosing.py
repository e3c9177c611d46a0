"""Chooses the name by which a thing is best known."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from erica_plugins.text.names.comparing import is_form_of
from erica_plugins.text.names.parsing import PLACE, POSSESSIVE, Name, is_proper_name, parse_name
from erica_plugins.text.names.places import places_of, usual_place

# Comparing every spelling with every other is quadratic, and a rare one never wins.
_MOST_SPELLINGS = 50
_ARTICLE = re.compile(r"the\s+(?=\S)")


def best_name(spellings: Iterable[str] | Mapping[str, int], entity_type: str | None = None) -> str:
    """Takes the spelling of each mention in the text's order, or how often each occurs.

    The name that most mentions are forms of wins, and the first of equals. Adjectives, acronyms
    and capitals yield to plain names. The result has no leading "the" and no `'s`.
    """
    counts = Counter(spellings)
    best = next(iter(counts)) if len(counts) == 1 else _best_spelling(counts, entity_type)
    # "McDonald's" keeps its ending if it has it in every mention.
    is_its_own = counts.total() > 1 and all(map(POSSESSIVE.search, counts))
    best = best if is_its_own else POSSESSIVE.sub("", best) or best
    return best[article.end() :] if (article := _ARTICLE.match(best)) else best


def _best_spelling(counts: Counter[str], entity_type: str | None) -> str:
    common = {text for text, _ in counts.most_common(_MOST_SPELLINGS)}
    names = {text: parse_name(text, entity_type) for text in counts if text in common}
    names = {text: name for text, name in names.items() if is_proper_name(text)} or names
    support = {
        text: sum(counts[other] for other, form in names.items() if is_form_of(form, name))
        for text, name in names.items()
    }
    nouns = [text for text, name in names.items() if not _is_adjective(name, names.values())]
    fullest = names[max(nouns or names, key=support.__getitem__)]

    def merit(text: str) -> tuple[int, ...]:
        name = names[text]
        is_enough = name.type == PLACE or len(name.words) >= min(2, len(fullest.words))
        has_initials = len(name.words[0]) == 1
        is_bare = not name.titles if len(name.words) > 1 else bool(name.titles)
        brevity = -len(name.words) if name.type == PLACE else 0
        return not text.isupper(), is_enough, not has_initials, is_bare, counts[text], brevity

    return max((text for text in nouns or names if is_form_of(names[text], fullest)), key=merit)


def _is_adjective(name: Name, others: Iterable[Name]) -> bool:
    """An ending alone does not show it: think of Japan and Milan."""
    places = places_of(name.letters)
    return usual_place(name.letters) in places or any(other.letters in places for other in others)
