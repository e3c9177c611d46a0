"""Finds where a text says that two names are one: "Kelvar Mills, formerly Orvale Paper"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from erica_plugins.document import Document, Span
from erica_plugins.text.names.parsing import VALUE, Name
from erica_plugins.text.names.vocabulary import DAYS_AND_MONTHS, TITLES
from erica_plugins.text.phrases import plain

_ADVERB = (
    "(?:also|better|best|more|formerly|previously|originally|then|now|later|since|commonly|"
    "officially|often|sometimes|simply|widely|popularly|locally|professionally|otherwise) "
)
_SAYS_SO = re.compile(
    rf"""(?:["'] )?(?P<aside>[,(—–;] )?(?:(?:who|which) )?
    (?P<passive>(?:is|was|are|were|has been|had been) )?(?P<adverb>(?:{_ADVERB})*)
    (?:
        (?:known|referred to|trading|doing business|abbreviated|styled) (?:{_ADVERB})?as
        |renamed(?: to| as)?|nicknamed|abbreviated(?: to)?|short for|stands for
        |changed (?:its|his|her|their) name to
        |n[eé]e|aka|a\.k\.a\.?|alias
        |(?P<verb>called|named|born)
        |(?P<bare>formerly|previously|officially|originally|now|or simply|hereinafter)
    ) (?:the )?(?:["'] )?(?:the )?""".replace("\n", "").replace("    ", "")
)
_MOST_WORDS_BETWEEN = 9


def stated_aliases(
    document: Document, mentions: Sequence[Span], names: Sequence[Name]
) -> list[tuple[int, int]]:
    """Pairs of indexes into `mentions`, each of which has its name in `names`."""
    order = sorted(range(len(mentions)), key=lambda i: (mentions[i].start, -mentions[i].end))
    outermost: list[int] = []
    for index in order:
        if not outermost or mentions[outermost[-1]].end <= mentions[index].start:
            outermost.append(index)
    return [
        (first, second)
        for first, second in pairwise(outermost)
        if _can_be_aliases(names[first], names[second])
        and _says_so(document, mentions[first], mentions[second], names[first], names[second])
    ]


def _can_be_aliases(first: Name, second: Name) -> bool:
    is_no_name = second.words[-1] in TITLES or second.words[0] in DAYS_AND_MONTHS
    return not (is_no_name or VALUE in (first.type, second.type) or second.letters[0].isdigit())


def _says_so(document: Document, earlier: Span, later: Span, first: Name, second: Name) -> bool:
    start, (end, after) = document.word_range(earlier).end, document.word_range(later)
    if end - start > _MOST_WORDS_BETWEEN:
        return False
    between, following = (
        "".join(plain(document.text_of(word)) + " " for word in document.words[slice(*words)])
        for words in ((start, end), (after, after + 1))
    )
    if between == "( " and following in (") ", "; ", ", "):
        return _abbreviates(first, second) or _abbreviates(second, first)
    if between in ('( " ', '( the " '):  # A contract's defined term.
        return following == '" '
    said = _SAYS_SO.fullmatch(between)
    if not said or following == "'s ":
        return False
    is_alike = not (first.type and second.type) or first.type == second.type
    if said["verb"] == "born":
        return is_alike and bool(said["aside"] or said["passive"])
    if said["verb"]:  # "Ilsa later called Tobin" is about two people.
        is_aside = said["aside"] and said["adverb"] and following in (") ", ", ", '" ')
        return bool(is_aside or (said["passive"] and (said["adverb"] or said["verb"] == "called")))
    if said["bare"]:
        return is_alike and bool(said["aside"]) and not following[:1].isalnum()
    return True


def _abbreviates(short: Name, full: Name) -> bool:
    """Its letters are in the name, in order, as "WITSEC" is in "Witness Security Program"."""
    letters = iter(full.letters + (full.legal_form or ""))
    is_in_order = short.letters[0] == full.letters[0] and all(c in letters for c in short.letters)
    is_shuffled = any(sorted(short.letters) == sorted(acronym) for acronym in full.acronyms)
    return short.is_acronym and not full.is_acronym and (is_in_order or is_shuffled)
