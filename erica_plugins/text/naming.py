"""Finds the name in a mention, and the most informative mention of a cluster."""

from dataclasses import replace
from typing import NamedTuple

from erica_plugins.document import Document, Entity, Span, WordRange
from erica_plugins.text.first_names import first_name_gender
from erica_plugins.text.lexicon import looks_plural
from erica_plugins.text.names import best_name, parse_name
from erica_plugins.text.names.vocabulary import KIND_WORDS, LEGAL_FORMS, LITTLE_WORDS, TITLES
from erica_plugins.text.phrases import (
    DETERMINERS,
    POSSESSIVE_MARKS,
    PREPOSITIONS,
    Kind,
    Phrase,
    describe,
    plain,
    word_set,
)
from erica_plugins.text.spelling import spelling

_JOINS_A_NAME = word_set("- & . de da di del la le du van von der den al bin")


class Wording(NamedTuple):
    """The part of a mention that can stand for its cluster: no apposition, and no `'s`."""

    span: Span
    words: WordRange
    phrase: Phrase


def plain_words(document: Document) -> list[str]:
    return [plain(word) for word in document.word_texts()]


def with_names(document: Document) -> Document:
    """Names each entity by its most informative mention, or else by its first."""
    words = plain_words(document)

    def named(entity: Entity) -> Entity:
        best = most_informative(document, words, entity)
        name = spelling(document, best.span if best else min(entity.mentions))
        is_proper = best is not None and best.phrase.kind == Kind.NAME
        return replace(entity, name=name.removeprefix("the ") if is_proper else name)

    return replace(document, entities=tuple(map(named, document.entities or ())))


def most_informative(document: Document, words: list[str], entity: Entity) -> Wording | None:
    """The cluster's best name, or else its first description.

    A cluster of pronouns and verbs has none.
    """
    mentions = sorted(entity.mentions)
    if names := [name for m in mentions if (name := name_in(document, words, m))]:
        return best_wording(document, words, names, entity.type)
    wordings = [wording_of(document, words, mention) for mention in mentions]
    is_plural = any(wording.phrase.kind == Kind.THEY for wording in wordings)
    return next((w for w in wordings if is_noun_phrase(words, w, is_plural)), None)


def best_wording(
    document: Document, words: list[str], names: list[Span], entity_type: str | None
) -> Wording:
    """The best of the `names` that `name_in` found, with its "the" if it ever has one."""
    spellings = [spelling(document, name) for name in names]
    best = best_name(spellings, entity_type)
    key = parse_name(best).key
    alike = [(n, s) for n, s in zip(names, spellings, strict=True) if parse_name(s).key == key]
    span, _ = max(alike, key=lambda pair: (best in pair[1], pair[1].startswith("the ")))
    words_of_span = document.word_range(span)
    phrase = describe(words[slice(*words_of_span)])._replace(kind=Kind.NAME)
    return Wording(span, words_of_span, phrase)


def name_in(document: Document, words: list[str], mention: Span) -> Span | None:
    """The proper name that heads a mention, as in "the poet Tobin Marsh" or "Ilsa, a pilot".

    "Ilsa's tutor", "the President" and "Ilsa and Tobin" have none. `words` are `plain_words`.
    """
    wording = wording_of(document, words, mention)
    (start, end), phrase = wording.words, wording.phrase
    head = start + phrase.head
    if phrase.is_pronoun or (words[head] == words[head].lower() and phrase.kind != Kind.NAME):
        return None
    if _is_list(words[start:end], head - start) or _is_stray(words, wording):
        return None
    first = start if phrase.kind == Kind.NAME else _start_of_run(words, start, head)
    last = _end_of_name(words, first, head, end)
    if last == start + 1 < end and words[last] in PREPOSITIONS and looks_plural(phrase.head_word):
        return None  # "Shares in Kelvar"
    if first > start and words[first - 1].lower() == "the":
        first -= 1
    first = _after_description(words, first, last - 1)
    core = [word.lower() for word in words[first:last] if word.lower() != "the"]
    is_a_role = all(word in TITLES for word in core)
    # "the Bank", "the 32-year-old Australian"
    is_a_kind = len(core) == 1 and (core[0] in KIND_WORDS or core[0].endswith(("ian", "ese")))
    has_an_article = words[start].lower() in DETERMINERS
    if phrase.kind == Kind.INDEFINITE or (is_a_role and len(core) > 1):
        return None
    if has_an_article and (is_a_role or is_a_kind):
        return None
    found = document.mention_at(WordRange(first, last))
    return Span(max(found.start, mention.start), min(found.end, mention.end))


def wording_of(document: Document, words: list[str], mention: Span) -> Wording:
    start, end = document.word_range(mention)
    phrase = describe(words[start:end])
    after_head = start + phrase.head + 1
    is_list = "and" in words[after_head:end] and not {"who", "which"} & set(words[after_head:end])
    if after_head < end and (
        words[after_head] == "(" or (words[after_head] == "," and not is_list)
    ):
        end = after_head
    while end - start > 1 and words[end - 1] in (".", ",", ";", ":", "!", "?"):
        end -= 1
    if end - start > 1 and words[end - 1].lower() in POSSESSIVE_MARKS:
        end -= 1
    span = Span(mention.start, min(mention.end, document.words[end - 1].end))
    return Wording(span, WordRange(start, end), describe(words[start:end]))


def is_noun_phrase(words: list[str], wording: Wording, is_plural: bool) -> bool:
    """OntoNotes marks an event by its verb alone, so a lone word must show that it is a noun."""
    start, end = wording.words
    if wording.phrase.is_pronoun or end - start > 1:
        return not wording.phrase.is_pronoun
    before = words[start - 1].lower() if start else ""
    return (before in PREPOSITIONS and before != "to" and not words[start].endswith("ing")) or (
        is_plural and looks_plural(words[start].lower())
    )


def _is_list(words: list[str], head: int) -> bool:
    """A name such as "Voss and Sons Ltd" is none."""
    last = words[-1].lower().rstrip(".")
    is_joined = "and" in words[:head] or "or" in words[:head] or words[head + 1 : head + 2] == [","]
    return is_joined and last not in KIND_WORDS and last not in LEGAL_FORMS


def _start_of_run(words: list[str], start: int, head: int) -> int:
    first = head
    while first > start and (
        (words[first - 1][:1].isupper() and words[first - 1].lower() not in DETERMINERS)
        or (words[first - 1] in _JOINS_A_NAME and first - 1 > start and words[first - 2].istitle())
        or (words[first - 1] == "and" and words[head].lower() in KIND_WORDS)
    ):
        first -= 1
    return first


def _end_of_name(words: list[str], first: int, head: int, end: int) -> int:
    """Of "the Bank of Orvale" all is the name, and of "Ilsa Voss of Kelvar" the start."""
    is_a_kind = words[head].lower() in KIND_WORDS or words[head].lower() in TITLES
    takes_more = head == first or is_a_kind or words[first].lower() == "the"
    last = head + 1
    if takes_more and words[last:end][:1] in (["of"], ["for"]):
        for index in range(last, end):
            if words[index][:1].isupper():
                last = index + 1
            elif words[index] not in ("of", "for", "the", "and", "-", "'s"):
                break
    return last


def _after_description(words: list[str], first: int, head: int) -> int:
    """Where a person's name starts in "Kelvar Chairman Ruben Aske" or "Kelvar's Ruben Aske"."""
    if words[head].lower() in KIND_WORDS or words[head].lower().rstrip(".") in LEGAL_FORMS:
        return first
    for index in reversed(range(first, head)):
        word = words[index].lower().rstrip(".")
        is_full = head - index > 1
        if word in TITLES and words[index + 1] == "of":  # "Secretary of State Ilsa Voss"
            has_a_name = head - index > 3 and all(map(str.istitle, words[head - 2 : head]))
            return head - 1 if has_a_name else first
        ends_a_post = word in KIND_WORDS and first_name_gender(words[index + 1]) is not None
        if ((word == "'s" or ends_a_post) and is_full) or (
            word in TITLES and is_full and index > first
        ):
            return index + 1
        if word in TITLES and not is_full and words[index - 1].lower() not in TITLES | LITTLE_WORDS:
            return index
    is_given = [first_name_gender(word) is not None for word in words[first:head]]
    starts_sentence = first == 0 or words[first - 1] in (".", "!", "?")
    is_a_job = starts_sentence and is_given[:2] == [False, True] and not words[first].endswith(".")
    return first + (is_a_job and words[first].lower() not in TITLES | {"the"})


def _is_stray(words: list[str], wording: Wording) -> bool:
    """A word such as "Expanding" has its capital only from starting the sentence."""
    start, end = wording.words
    is_first = start == 0 or words[start - 1] in (".", "!", "?")
    follows = words[end] if end < len(words) else ""
    return is_first and end - start == 1 and words[start].endswith("ing") and follows in DETERMINERS
