"""Chooses the most informative mention of a cluster."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from erica_plugins.document import Document, Entity, Span, WordRange
from erica_plugins.text.phrases import (
    DETERMINERS,
    POSSESSIVE_MARKS,
    PREPOSITIONS,
    Kind,
    Phrase,
    describe,
    plain,
)

# Comparing every spelling with every other is quadratic, and a rare one never wins.
_MOST_SPELLINGS = 50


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
        text = document.text_of(best.span if best else min(entity.mentions))
        return replace(entity, name=" ".join(text.split()))

    return replace(document, entities=tuple(map(named, document.entities or ())))


def most_informative(document: Document, words: list[str], entity: Entity) -> Wording | None:
    """The name that holds most of the cluster's other names, or else its first description.

    A cluster of pronouns and verbs has none.
    """
    wordings = [_wording(document, words, mention) for mention in sorted(entity.mentions)]
    names = [w for w in wordings if w.phrase.kind == Kind.NAME and not _is_stray(words, w)]
    if names:
        counts = dict(Counter(w.phrase.content for w in names).most_common(_MOST_SPELLINGS))
        support = {name: sum(n for part, n in counts.items() if part <= name) for name in counts}
        return max(names, key=lambda wording: support.get(wording.phrase.content, 0))
    is_plural = any(wording.phrase.kind == Kind.THEY for wording in wordings)
    return next((w for w in wordings if _is_noun_phrase(words, w, is_plural)), None)


def _wording(document: Document, words: list[str], mention: Span) -> Wording:
    start, end = document.word_range(mention)
    phrase = describe(words[start:end])
    after_head = start + phrase.head + 1
    is_list = "and" in words[after_head:end] and not {"who", "which"} & set(words[after_head:end])
    if after_head < end and words[after_head] in (",", "(") and not is_list:
        end = after_head
    if end - start > 1 and words[end - 1].lower() in POSSESSIVE_MARKS:
        end -= 1
    span = Span(mention.start, min(mention.end, document.words[end - 1].end))
    return Wording(span, WordRange(start, end), describe(words[start:end]))


def _is_stray(words: list[str], wording: Wording) -> bool:
    """A word such as "Expanding" has its capital only from starting the sentence."""
    start, end = wording.words
    is_first = start == 0 or words[start - 1] in (".", "!", "?")
    follows = words[end] if end < len(words) else ""
    return is_first and end - start == 1 and words[start].endswith("ing") and follows in DETERMINERS


def _is_noun_phrase(words: list[str], wording: Wording, is_plural: bool) -> bool:
    """OntoNotes marks an event by its verb alone, so a lone word must show that it is a noun."""
    start, end = wording.words
    if wording.phrase.is_pronoun or end - start > 1:
        return not wording.phrase.is_pronoun
    before = words[start - 1].lower() if start else ""
    return (before in PREPOSITIONS and before != "to" and not words[start].endswith("ing")) or (
        is_plural and words[start].endswith("s")
    )
