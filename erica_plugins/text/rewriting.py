"""Rewrites each mention as the most informative one of its cluster.

Where a replacement might be ungrammatical, the mention is left as it is.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from erica_plugins.document import Document, Span, WordRange
from erica_plugins.text.naming import Wording, most_informative, plain_words
from erica_plugins.text.phrases import (
    DETERMINERS,
    POSSESSIVE_MARKS,
    PREPOSITIONS,
    Kind,
    Phrase,
    describe,
    word_set,
)
from erica_plugins.text.quotes import Quotes

# "her tutor" may hold a mention, whose wording may hold another.
_DEEPEST = 3
_REPLACEABLE = word_set("he him his she her hers it its they them their theirs this these those")
_POSSESSIVE = word_set("his hers its their theirs")
_CLITICS = word_set("'d 'll 're 've")
_COPULAS = word_set("is are was were be been being am 's become became becomes as called named")
_PLURAL_NOUNS = word_set("people children men women police")
# After one of these, "her" is an object.
_STARTS_NO_NOUN = (
    PREPOSITIONS
    | DETERMINERS.keys()
    | word_set(
        "and or but so if because when while where than though although until since whether "
        "what who how why which i you he she it we they me him us them is was are were be has "
        "had have would will could should not up down out off away again too there here now then "
        "today yesterday tomorrow tonight once twice alone aside around along across behind "
        "toward towards go come know feel see say do something anything nothing everything"
    )
)
# After these verbs, "her home" and "her back" are an object and an adverb.
_TAKES_AN_ADVERB = word_set(
    "take takes took taken bring brings brought send sends sent drove walked call called want"
)
_ADJECTIVES_IN_LY = word_set("family only early lovely daily elderly lonely friendly belly reply")


class _Target(NamedTuple):
    span: Span
    wording: Wording
    is_possessive: bool
    is_plural: bool


def rewrite(document: Document) -> str:
    """The text, with `document.entities` as its clusters. All else is kept exactly."""
    return Rewriting(document).text


class Rewriting:
    """The rewritten `text`, and where the spans of the original have gone."""

    def __init__(self, document: Document) -> None:
        whole = Span(0, len(document.text))
        self._edits = list(_Rewriter(document).edits(whole, ()))
        self._shifts = [
            0,
            *accumulate(len(new) - (end - start) for (start, end), new in self._edits),
        ]
        self.text = _edited(document.text, whole, self._edits)

    def moved(self, span: Span) -> Span:
        """A span with an edge inside a replacement grows to hold all of it."""
        first = bisect_right(self._edits, span.start, key=lambda edit: edit[0].end)
        last = bisect_left(self._edits, span.end, key=lambda edit: edit[0].start)
        start, end = span
        if first < last:
            start = min(start, self._edits[first][0].start)
            end = max(end, self._edits[last - 1][0].end)
        return Span(start + self._shifts[first], end + self._shifts[last])


def _edited(text: str, span: Span, edits: Iterable[tuple[Span, str]]) -> str:
    parts, position = [], span.start
    for (start, end), new in edits:
        parts += [text[position:start], new]
        position = end
    return "".join([*parts, text[position : span.end]])


class _Rewriter:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._words = plain_words(document)
        self._lower = frozenset(word for word in self._words if word.islower())
        self._quotes = Quotes(document.text)
        self._apostrophe = "’" if document.text.count("’") > document.text.count("'") else "'"
        self._longer_starts = {
            start for ranges in document.entity_ranges() for start, end in ranges if end > start + 1
        }
        # Of two that overlap, the earlier and then the longer is replaced.
        self._targets = sorted(self._find_targets(), key=lambda t: (t.span.start, -t.span.end))

    def edits(self, span: Span, within: tuple[_Target, ...]) -> Iterator[tuple[Span, str]]:
        """What to replace inside `span`, in order. `within` are the replacements under way."""
        position = span.start
        index = bisect_left(self._targets, span.start, key=lambda target: target.span.start)
        while index < len(self._targets) and self._targets[index].span.start < span.end:
            target = self._targets[index]
            index += 1
            fits = position <= target.span.start and target.span.end <= span.end
            wanted = target.wording.span
            is_circular = any(wanted.start <= t.span.start < wanted.end for t in within)
            if fits and not is_circular and len(within) < _DEEPEST:
                yield target.span, self._replacement(target, within)
                position = target.span.end

    def _find_targets(self) -> Iterator[_Target]:
        for entity in self._document.entities or ():
            wording = most_informative(self._document, self._words, entity)
            if wording is None:
                continue
            ranges = [self._document.word_range(mention) for mention in entity.mentions]
            ends = {words.end for words in ranges}
            phrases = [describe(self._words[start:end]) for start, end in ranges]
            is_plural = _is_plural(wording.phrase, phrases)
            for mention, words, phrase in zip(entity.mentions, ranges, phrases, strict=True):
                is_apart = mention.end <= wording.span.start or wording.span.end <= mention.start
                if is_apart and (
                    self._pronoun_can_go(words, phrase, is_plural)
                    if phrase.is_pronoun
                    else self._noun_can_go(words, phrase, wording, ends)
                ):
                    yield _Target(mention, wording, self._is_possessive(words), is_plural)

    def _word(self, index: int) -> str:
        return self._words[index].lower() if 0 <= index < len(self._words) else ""

    def _pronoun_can_go(self, words: WordRange, phrase: Phrase, is_plural: bool) -> bool:
        """First and second persons stay, since their verbs would not agree. So do reflexives."""
        return (
            phrase.key in _REPLACEABLE
            and self._word(words.end) not in _CLITICS
            and (is_plural or phrase.key not in ("they", "these", "those"))
        )

    def _noun_can_go(
        self, words: WordRange, phrase: Phrase, wording: Wording, ends: set[int]
    ) -> bool:
        start, end = words
        before = self._word(start - 1)
        is_lone_word = end - start == 1 and phrase.kind != Kind.NAME
        says_more = any(word in (",", "(") for word in self._words[start:end])
        is_apposition = before in (",", "(", ":", "—", "--") and start - 1 in ends
        introduces_the_wording = wording.words.start == end + (self._word(end) in (",", "("))
        return not (
            phrase.key == wording.phrase.key
            or is_lone_word
            or says_more
            or is_apposition
            or start in ends
            or introduces_the_wording
            or before in _COPULAS
            or (before in DETERMINERS and before != "that")
            or self._quotes.number_at(self._document.words[start].start)
        )

    def _is_possessive(self, words: WordRange) -> bool:
        last, following = self._word(words.end - 1), self._word(words.end)
        if words.end - words.start > 1:
            return last in POSSESSIVE_MARKS
        if last != "her":
            return last in _POSSESSIVE
        if following == "and" or words.start not in self._longer_starts:
            is_adverb = (following.endswith("ly") and following not in _ADJECTIVES_IN_LY) or (
                following in ("home", "back") and self._word(words.start - 1) in _TAKES_AN_ADVERB
            )
            return following[:1].isalnum() and following not in _STARTS_NO_NOUN and not is_adverb
        return True

    def _replacement(self, target: _Target, within: tuple[_Target, ...]) -> str:
        wording = target.wording
        inner = self.edits(wording.span, (*within, target))
        text = " ".join(_edited(self._document.text, wording.span, inner).split())
        first, space, rest = text.partition(" ")
        if rest and first.lower() in ("a", "an") and wording.phrase.kind == Kind.INDEFINITE:
            first = "the"  # "A man came. He sat." is about one man.
        elif first.istitle() and self._is_common(first.lower(), wording):
            first = first.lower()
        text = first + space + rest
        if self._starts_sentence(target.span):
            text = text[:1].upper() + text[1:]
        if target.is_possessive:
            text += self._apostrophe + ("" if target.is_plural and text.endswith("s") else "s")
        return text

    def _is_common(self, first: str, wording: Wording) -> bool:
        """Whether a capital comes only from where the wording stood."""
        if not self._starts_sentence(wording.span):
            return False
        if wording.phrase.kind == Kind.NAME and wording.words.end - wording.words.start > 1:
            return first == "the"
        return first in DETERMINERS or (wording.phrase.kind != Kind.NAME and first in self._lower)

    def _starts_sentence(self, span: Span) -> bool:
        document = self._document
        if not document.text[span.start].isupper():
            return False
        before = self._word(document.word_range(span).start - 1)
        sentence = document.sentences[document.sentence_index(span)]
        return sentence.start == span.start or before in (".", "!", "?", '"', "'", ":")


def _is_plural(wording: Phrase, cluster: list[Phrase]) -> bool:
    kinds = {phrase.kind for phrase in cluster}
    head = wording.head_word
    looks_plural = head.endswith("s") and not head.endswith(("ss", "us", "is"))
    if wording.kind == Kind.NAME:
        looks_plural &= Kind.THEY in kinds
    return (looks_plural or head in _PLURAL_NOUNS or " and " in wording.key) and kinds.isdisjoint(
        (Kind.HE, Kind.SHE)
    )
