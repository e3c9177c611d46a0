"""Decides which mentions are replaced."""

from collections.abc import Iterator
from typing import NamedTuple

from erica_plugins.document import Span
from erica_plugins.text.lexicon import AUXILIARIES
from erica_plugins.text.names import can_be_one, parse_name
from erica_plugins.text.names.parsing import ORGANISATION
from erica_plugins.text.names.places import usual_place
from erica_plugins.text.naming import Wording
from erica_plugins.text.phrases import DETERMINERS, POSSESSIVE_MARKS, PREPOSITIONS, Kind, word_set
from erica_plugins.text.rewriting.context import Context
from erica_plugins.text.rewriting.pronouns import can_be_replaced, is_possessive
from erica_plugins.text.rewriting.referents import Referent, Use, referent_of
from erica_plugins.text.rewriting.speech import Speech
from erica_plugins.text.spelling import spelling

_INTRODUCES = word_set(
    "is are was were be been being am 's become became becomes as called named name surname "
    "remains remained"
)
_GREETINGS = word_set("dear hi hello hey thanks you welcome goodbye sorry please")
# These say no more than that the name is an organisation's.
_FIRMS = word_set("firm company business corporation organisation organization")
_SPEAKERS_WORDS = word_set("i me my we us our you your")
_MOST_SPELLINGS = 8


class Target(NamedTuple):
    span: Span
    wording: Wording
    is_possessive: bool
    is_plural: bool


def find_targets(context: Context, pronouns_only: bool, min_score: float) -> Iterator[Target]:
    for entity in context.document.entities or ():
        if len(entity.mentions) > 1 and (referent := referent_of(context, entity, min_score)):
            yield from _targets(context, referent, pronouns_only)


def _targets(context: Context, referent: Referent, pronouns_only: bool) -> Iterator[Target]:
    wording = referent.wording
    ending_at = {use.words.end: use for use in referent.uses}
    starts = {use.words.start for use in referent.uses}
    # "The lands of an owner's use" would be the owner's use.
    takes_a_possessive = wording.phrase.kind == Kind.NAME or (
        wording.words.start + wording.phrase.head + 1 == wording.words.end
    )
    speech = Speech(context, referent.uses)
    last_noun: Use | None = None
    for use in referent.uses:
        possessive: bool | None = None
        if use.is_likely and _can_move(context, wording, use) and not speech.holds(use):
            if not use.phrase.is_pronoun:
                if not pronouns_only and _says_less(context, use, referent):
                    possessive = _role_of_noun(context, use, ending_at, starts)
            elif use.phrase.kind in referent.pronouns and _leads_to(
                context, use, last_noun, wording
            ):
                possessive = _role_of_pronoun(context, use, ending_at)
        if possessive is not None and (takes_a_possessive or not possessive):
            yield Target(use.span, wording, possessive, Kind.THEY in referent.pronouns)
        last_noun = last_noun if use.phrase.is_pronoun else use


def _leads_to(context: Context, pronoun: Use, noun: Use | None, wording: Wording) -> bool:
    """Not if it is inside the description `noun`, or the text has since turned to someone else."""
    if noun is None:
        return True
    if pronoun.span.start < noun.span.end:
        return noun.name is not None
    topic = context.topic_before(pronoun.span, pronoun.phrase.kind)
    return (
        topic is None
        or topic < noun.words.end
        or (context.word(topic) in wording.phrase.content and context.words[topic + 1].islower())
    )


def _can_move(context: Context, wording: Wording, use: Use) -> bool:
    """Whether the wording means the same at `use`, and takes the place of whole words only."""
    document = context.document
    is_apart = use.span.end <= wording.span.start or wording.span.end <= use.span.start
    is_bare = document.text_of(use.span).split() == spelling(document, use.span).split()
    if not (is_apart and is_bare and use.span == document.mention_at(use.words)):
        return False
    # "My brother" is another's in another's mouth.
    return _SPEAKERS_WORDS.isdisjoint(wording.phrase.key.split()) or (
        context.quotation(use.span) == context.quotation(wording.span)
        and context.paragraph(use.span) == context.paragraph(wording.span)
    )


def _role_of_pronoun(context: Context, use: Use, ending_at: dict[int, Use]) -> bool | None:
    """Whether it is possessive, or `None` if it must stay."""
    index = use.words.start
    if use.words.end > index + 1 or not can_be_replaced(context, index):
        return None
    follows_subject = _follows_its_subject(context, index, ending_at)
    possessive = is_possessive(context, index, follows_subject)
    # In "Tobin praised him", "him" is someone else.
    is_object = possessive is False and (
        context.word(index) in ("him", "her", "them")
        or (context.word(index) == "it" and not context.word(index + 1).isalpha())
    )
    return None if is_object and follows_subject else possessive


def _follows_its_subject(context: Context, index: int, ending_at: dict[int, Use]) -> bool:
    """Whether only a verb stands between a mention of the same thing and `index`."""
    verb = index - 1
    if not context.word(verb).isalpha() or context.word(verb) in PREPOSITIONS | {"and", "that"}:
        return False
    while verb not in ending_at and context.word(verb - 1) in AUXILIARIES and verb > index - 4:
        verb -= 1
    subject = ending_at.get(verb)
    return subject is not None and not (
        context.word(subject.words.start - 1) in PREPOSITIONS
        or context.word(verb - 1) in {"his", "her", "its", "their", "him", *POSSESSIVE_MARKS}
    )


def _says_less(context: Context, use: Use, referent: Referent) -> bool:
    """Whether the wording holds all that the mention says."""
    wording, name = referent.wording, referent.name
    words = context.words[use.words.start : use.words.end]
    words = words[:-1] if len(words) > 1 and words[-1].lower() in POSSESSIVE_MARKS else words
    if use.name:
        return len(words) == 1 and _is_its_surname(context, words[0], referent)
    if words[0].lower() != "the" or not all(word.isalpha() for word in words) or len(words) < 2:
        return False
    if wording.phrase.kind == Kind.NAME and len(words) == 2 and words[1] in _FIRMS:
        is_a_firm = name.type in (None, ORGANISATION) and not usual_place(name.letters)
        return is_a_firm and Kind.IT in referent.pronouns
    is_more_specific = wording.phrase.kind in (Kind.NAME, Kind.POSSESSED) or (
        "'s" in wording.phrase.key.split()
    )
    return (
        is_more_specific
        and use.phrase.head_word == wording.phrase.head_word
        and {word.lower() for word in words[1:]} <= wording.phrase.content
        and wording.span.end <= use.span.start
    )


def _is_its_surname(context: Context, word: str, referent: Referent) -> bool:
    """A person's, and nobody else's in the text."""
    name = referent.name
    short = parse_name(word, name.type)
    is_a_person = name.may_be_a_person and not referent.pronouns.isdisjoint((Kind.HE, Kind.SHE))
    if not (is_a_person and len(name.words) > 1 and short.words == name.words[-1:]):
        return False
    others = [parse_name(f"{before} {word}") for before in context.words_before.get(word, ())]
    return len(others) <= _MOST_SPELLINGS and can_be_one([name, short, *others])


def _role_of_noun(
    context: Context, use: Use, ending_at: dict[int, Use], starts: set[int]
) -> bool | None:
    """Whether it is possessive, or `None` if it must stay."""
    start, end = use.words
    before, after = context.word(start - 1), context.word(end)
    is_first, is_last = context.starts_sentence(start), not context.rest_of_sentence(end - 1, 1)
    # A vocative, a speaker's label, a heading or a signature.
    is_alone = (is_first or before == "," or before in _GREETINGS) and (
        is_last or not (after.isalnum() or after in POSSESSIVE_MARKS)
    )
    is_apposition = (
        start in ending_at
        or (start - 1 in ending_at and not before.isalnum() and not is_first)
        or end in starts
        or (end + 1 in starts and after in (",", "("))
    )
    is_in_a_name = (
        "-" in (before, after)
        or (not is_first and context.words[start - 1][:1].isupper() and before not in PREPOSITIONS)
        or (not is_last and context.words[end][:1].isupper() and after != "i")
    )
    if (
        is_alone
        or is_apposition
        or is_in_a_name
        or (before in _INTRODUCES and not is_first)
        or (before in DETERMINERS and before != "that")
        or (not use.name and after in ("of", "that", "which", "who", "where"))
        or context.quotation(use.span)
    ):
        return None
    return end - start > 1 and context.word(end - 1) in POSSESSIVE_MARKS
