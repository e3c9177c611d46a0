"""Finds the wording that can stand for a cluster, which may be wrong."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from erica_plugins.document import Entity, Span, WordRange
from erica_plugins.text.lexicon import AUXILIARIES, SENTENCE_OPENERS, is_verb, looks_plural
from erica_plugins.text.names import Name, group_mentions, parse_name
from erica_plugins.text.names.places import places_of, usual_place
from erica_plugins.text.names.vocabulary import DAYS_AND_MONTHS
from erica_plugins.text.naming import Wording, best_wording, is_noun_phrase, name_in, wording_of
from erica_plugins.text.phrases import (
    DETERMINERS,
    POSSESSIVE_MARKS,
    PREPOSITIONS,
    PRONOUNS,
    Kind,
    Phrase,
    describe,
    word_set,
)
from erica_plugins.text.rewriting.agreement import agreeing_kinds
from erica_plugins.text.rewriting.context import Context
from erica_plugins.text.spelling import spelling

# "Nobody lost his key" does not say that nobody lost nobody's key.
_QUANTIFIERS = word_set(
    "no none nobody nothing neither either every each everyone everybody everything any anyone "
    "anybody anything some someone somebody something one another other others all both most "
    "many much few several such more less whoever what which whose who over about around nearly "
    "almost approximately only at up half"
)
_LONGEST_DESCRIPTION = 8
# A cluster's names that belong together must be this share of all its names to be trusted.
_MOST_NAMES = 2 / 3


class Use(NamedTuple):
    """A mention, with what its words show."""

    span: Span
    words: WordRange
    phrase: Phrase
    name: Span | None
    is_likely: bool


class Referent(NamedTuple):
    wording: Wording
    name: Name
    pronouns: frozenset[Kind]
    """Those that agree with the wording."""
    uses: list[Use]


def referent_of(context: Context, entity: Entity, min_score: float) -> Referent | None:
    """`None` if no mention can stand for the cluster."""
    uses = _uses(context, entity, min_score)
    # A score is that of a mention's link to the first name, so that name needs none.
    named = [use for use in uses if use.name]
    names = [use.name for use in named if use.name and (use.is_likely or use is named[0])]
    if not names:
        wording = _description(context, uses)
    elif main := _main_names(context, names, entity.type):
        wording = best_wording(context.document, context.words, main, entity.type)
        uses = list(_not_astray(uses, set(names) - set(main)))
    else:
        return None
    return wording and _referent(context, wording, uses, entity.type)


def _uses(context: Context, entity: Entity, min_score: float) -> list[Use]:
    document, words = context.document, context.words
    scores = dict(zip(entity.mentions, entity.scores, strict=False))
    ranges = {m: r for m in sorted(entity.mentions) if (r := document.word_range(m))[0] < r[1]}
    ranges = {m: r for m, r in ranges.items() if not _is_a_title(context, r)}
    phrases = {mention: describe(words[start:end]) for mention, (start, end) in ranges.items()}
    is_plural = any(phrase.kind == Kind.THEY for phrase in phrases.values())
    return [
        Use(
            mention,
            ranges[mention],
            phrase,
            None
            if _is_common_noun(context, ranges[mention], is_plural)
            else name_in(document, words, mention),
            (score := scores.get(mention)) is None or score >= min_score,
        )
        for mention, phrase in phrases.items()
    ]


def _is_a_title(context: Context, words: WordRange) -> bool:
    """As in "Tropical Storm Stan" and "Actress Ilsa Voss": the start of a longer name."""
    last, after = context.words[words.end - 1], context.rest_of_sentence(words.end - 1, 1)
    is_bare = last.isalpha() and context.word(words.start) not in DETERMINERS
    if not after or last.lower() in PRONOUNS or not (last.istitle() or is_bare):
        return False
    is_a_date = after[0] in DAYS_AND_MONTHS
    return context.words[words.end].istitle() and not (
        after[0] in SENTENCE_OPENERS | {"i"} or is_a_date
    )


def _is_common_noun(context: Context, words: WordRange, is_plural: bool) -> bool:
    """A lone word may have its capital only from starting a sentence."""
    word = context.words[words.start]
    return (
        words.end - words.start == 1
        and context.starts_sentence(words.start)
        and word not in context.proper_words
        and (
            word.lower() in context.lower_case_words
            or word.lower() in _QUANTIFIERS
            or (is_plural and looks_plural(word.lower()))
        )
    )


def _main_names(context: Context, names: list[Span], entity_type: str | None) -> list[Span]:
    """The names of the thing that the cluster is mostly about. None, if it is about several."""
    groups = group_mentions(context.document, names, [entity_type] * len(names))
    largest = max(groups, key=len, default=[])
    return [names[i] for i in largest] if len(largest) >= _MOST_NAMES * len(names) else []


def _not_astray(uses: list[Use], strays: set[Span]) -> Iterator[Use]:
    """What follows another thing's name may be that thing."""
    is_astray = False
    for use in uses:
        is_astray = use.name in strays if use.name else is_astray
        if not is_astray:
            yield use


def _description(context: Context, uses: list[Use]) -> Wording | None:
    """The first noun phrase, less its clauses, if that can stand for the others."""
    document, words = context.document, context.words
    is_plural = any(use.phrase.kind == Kind.THEY for use in uses)
    nouns = [use for use in uses if not use.phrase.is_pronoun]
    wordings = (
        wording_of(document, words, use.span) for use in nouns if use.is_likely or use is nouns[0]
    )
    first = next((w for w in wordings if is_noun_phrase(words, w, is_plural)), None)
    if first is None:
        return None
    start, end = first.words
    head = start + first.phrase.head
    # A participle after the noun, as in "a plant built in 1990", starts a clause.
    clause = next((i for i in range(start + 1, end) if _starts_a_clause(context, i)), end)
    if clause < end or end - start > _LONGEST_DESCRIPTION:
        end = min(head + 1, clause)
    kept = [word.lower() for word in words[start:end]]
    is_cut_short = end < first.words.end and context.word(end) in ("of", ",")
    # The comma of "a small, old island" starts no apposition.
    is_cut_short |= context.word(end) == "," and _is_inside(end + 1, uses, context)
    is_balanced = (
        "[" not in kept and kept.count('"') % 2 == 0 and kept.count("(") == kept.count(")")
    )
    if (
        is_cut_short
        or not is_balanced
        or len(kept) > _LONGEST_DESCRIPTION
        or not _QUANTIFIERS.isdisjoint(kept[:1])
        or "or" in kept
        or not kept[-1][-1:].isalnum()
        or document.sentence_index(document.words[end - 1]) != document.sentence_index(first.span)
    ):
        return None
    span = Span(first.span.start, min(first.span.end, document.words[end - 1].end))
    phrase = describe(words[start:end])
    if phrase.kind == Kind.NAME:
        if end < first.words.end:  # The rest of the mention made it no name.
            return None
        phrase = phrase._replace(kind=Kind.DEFINITE if kept[0] == "the" else Kind.OTHER)
    return None if phrase.is_pronoun else Wording(span, WordRange(start, end), phrase)


def _is_inside(index: int, uses: list[Use], context: Context) -> bool:
    """Whether a noun phrase of `uses` goes on at `index` with an adjective or a noun."""
    word = context.word(index)
    goes_on = word not in SENTENCE_OPENERS and context.words[index : index + 1] == [word]
    return goes_on and any(use.words.start < index < use.words.end for use in uses)


def _starts_a_clause(context: Context, index: int) -> bool:
    word, after = context.words[index], context.word(index + 1)
    if word in ("that", "who", "whom", "whose", "which", "where", "to", "he", "she", "they", "I"):
        return True
    is_participle = is_verb(word) or (word.endswith("ing") and word.islower())
    has_an_object = after in PREPOSITIONS - {"of"} or after in DETERMINERS
    is_a_noun = context.word(index - 1) in DETERMINERS.keys() | POSSESSIVE_MARKS
    return not is_a_noun and (word in AUXILIARIES or (is_participle and has_an_object))


def _referent(context: Context, wording: Wording, uses: list[Use], kind: str | None) -> Referent:
    name = parse_name(spelling(context.document, wording.span), kind)
    is_a_date = wording.phrase.head_word in DAYS_AND_MONTHS and name.gender is None
    is_a_number = not any(word.isalpha() for word in name.words) or (
        name.words[0] in DAYS_AND_MONTHS and name.words[-1].isdigit()
    )
    is_an_adjective = usual_place(name.letters) in places_of(name.letters)
    used = Counter(use.phrase.kind for use in uses if use.is_likely)
    stands_alone = not (is_a_date or is_a_number or is_an_adjective)
    pronouns = agreeing_kinds(wording, name, used) if stands_alone else frozenset()
    return Referent(wording, name, pronouns, uses)
