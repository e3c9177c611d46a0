"""Puts wordings in the place of mentions, and keeps all other text exactly."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

from erica_plugins.document import Document, Span
from erica_plugins.text.naming import Wording
from erica_plugins.text.phrases import DETERMINERS, PRONOUNS, Kind, word_set
from erica_plugins.text.rewriting.context import Context
from erica_plugins.text.rewriting.targets import Target, find_targets
from erica_plugins.text.spelling import spelling

MIN_SCORE = 0.5
"""A link with a lower score replaces nothing. docs/rewriting.md says how it was chosen."""
# "her tutor" may hold a mention, whose wording may hold another.
_DEEPEST = 3
_THIRD_PERSONS = (Kind.HE, Kind.SHE, Kind.IT, Kind.THEY)
_NUMBERS = word_set("two three four five six seven eight nine ten eleven twelve")


def rewrite(document: Document, pronouns_only: bool = False, min_score: float = MIN_SCORE) -> str:
    """The text, with `document.entities` as its clusters. A mention with no score is sure."""
    return Rewriting(document, pronouns_only, min_score).text


class Rewriting:
    """The rewritten `text`, its `edits`, and where the spans of the original have gone."""

    def __init__(
        self, document: Document, pronouns_only: bool = False, min_score: float = MIN_SCORE
    ) -> None:
        context = Context(document)
        rewriter = _Rewriter(context, list(find_targets(context, pronouns_only, min_score)))
        self.edits = list(rewriter.edits(Span(0, len(document.text)), ()))
        self._shifts = [
            0,
            *accumulate(len(new) - (end - start) for (start, end), new in self.edits),
        ]
        parts, position = [], 0
        for (start, end), new in self.edits:
            parts += [document.text[position:start], new]
            position = end
        self.text = "".join([*parts, document.text[position:]])

    def moved(self, span: Span) -> Span:
        """A span with an edge inside a replacement grows to hold all of it."""
        first = bisect_right(self.edits, span.start, key=lambda edit: edit[0].end)
        last = bisect_left(self.edits, span.end, key=lambda edit: edit[0].start)
        start, end = span
        if first < last:
            start = min(start, self.edits[first][0].start)
            end = max(end, self.edits[last - 1][0].end)
        return Span(start + self._shifts[first], end + self._shifts[last])


class _Rewriter:
    def __init__(self, context: Context, targets: list[Target]) -> None:
        self._context, self._document = context, context.document
        text = context.document.text
        self._apostrophe = "’" if text.count("’") > text.count("'") else "'"
        # Of two that overlap, the earlier and then the longer is replaced.
        self._targets = sorted(targets, key=lambda t: (t.span.start, -t.span.end))

    def edits(self, span: Span, within: tuple[Target, ...]) -> Iterator[tuple[Span, str]]:
        """What to replace inside `span`, in order. `within` are the replacements under way."""
        position = span.start
        index = bisect_left(self._targets, span.start, key=lambda target: target.span.start)
        while index < len(self._targets) and self._targets[index].span.start < span.end:
            target = self._targets[index]
            index += 1
            fits = position <= target.span.start and target.span.end <= span.end
            wanted = target.wording.span
            is_circular = any(wanted.start <= t.span.start < wanted.end for t in (*within, target))
            can_go = fits and not is_circular and len(within) < _DEEPEST
            if can_go and (replacement := self._replacement(target, within)):
                yield target.span, replacement
                position = target.span.end

    def _replacement(self, target: Target, within: tuple[Target, ...]) -> str | None:
        text = self._spelt(target.wording, (*within, target))
        if text is None:
            return None
        text = self._definite(text, target.wording)
        start, end = self._document.word_range(target.span)
        if self._context.words[start][0].isupper() and self._context.starts_sentence(start):
            text = text[0].upper() + text[1:] if text.split()[0].islower() else text
        if target.is_possessive:
            return text + self._apostrophe + ("" if target.is_plural and text[-1] == "s" else "s")
        return text.removesuffix(".") if self._context.word(end) == "." else text

    def _spelt(self, wording: Wording, within: tuple[Target, ...]) -> str | None:
        """`None` if a pronoun is left in it, which would find another owner in another place."""
        document = self._document
        if wording.phrase.kind == Kind.NAME:
            return spelling(document, wording.span)
        parts, position = [], wording.span.start
        for span, new in self.edits(wording.span, within):
            parts += [spelling(document, Span(position, span.start)), new]
            position = span.end
        parts.append(spelling(document, Span(position, wording.span.end)))
        text = " ".join(filter(None, parts))
        has_a_pronoun = any(PRONOUNS.get(word) in _THIRD_PERSONS for word in text.lower().split())
        return None if has_a_pronoun else text

    def _definite(self, text: str, wording: Wording) -> str:
        """As it stands inside a sentence. "A man came. He sat." is about one man."""
        first, space, rest = text.partition(" ")
        is_name = wording.phrase.kind == Kind.NAME
        if rest and first.lower() in ("a", "an") and not is_name:
            return f"the {rest}"
        if rest and not is_name and (first.lower() in _NUMBERS or first.replace(",", "").isdigit()):
            return f"the {first.lower()} {rest}"
        context, start = self._context, wording.words.start
        is_its_own = first == context.words[start] or first.lower() in DETERMINERS
        if not (first.istitle() and is_its_own and context.starts_sentence(start)):
            return text
        if is_name:
            is_common = first == "The"
        else:
            is_known = first.lower() in context.lower_case_words or not rest
            is_common = first.lower() in DETERMINERS or (
                is_known and first not in context.proper_words and not rest[:1].isupper()
            )
        return first.lower() + space + rest if is_common else text
