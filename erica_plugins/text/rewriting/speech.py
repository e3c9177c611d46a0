"""What a person says in a text. A "he" or "she" in it is someone else."""

from collections.abc import Sequence

from erica_plugins.text.phrases import Kind, word_set
from erica_plugins.text.rewriting.context import Context
from erica_plugins.text.rewriting.referents import Use

_SAYING = word_set("said says added replied wrote explained")
# "Ilsa Voss, the firm's founder, said" has a few words before its verb.
_AHEAD = 9


class Speech:
    """The quotations that `uses` are said to speak, and the turns that they label."""

    def __init__(self, context: Context, uses: Sequence[Use]) -> None:
        self._context = context
        self._quotations: set[int] = set()
        self._turns: set[int] = set()
        document = context.document
        for use in uses:
            start, end = use.words
            if context.word(end) == ":" and context.starts_sentence(start):
                self._turns.add(context.paragraph(use.span))
            elif not context.quotation(use.span) and self._is_speaker(use):
                sentence = document.sentences[document.sentence_index(use.span)]
                first, last = document.word_range(sentence)
                edges = (
                    document.words[min(first + 1, start)],
                    document.words[max(last - 2, start)],
                )
                self._quotations.update(filter(None, map(context.quotation, edges)))

    def holds(self, use: Use) -> bool:
        return use.phrase.kind in (Kind.HE, Kind.SHE) and (
            self._context.quotation(use.span) in self._quotations
            or (bool(self._turns) and self._context.paragraph(use.span) in self._turns)
        )

    def _is_speaker(self, use: Use) -> bool:
        before = self._context.word(use.words.start - 1)
        ahead = self._context.rest_of_sentence(use.words.end - 1, _AHEAD)
        is_inverted = before in _SAYING and self._context.word(use.words.start - 2) in ('"', "'")
        return is_inverted or not _SAYING.isdisjoint(ahead if ahead[:1] == [","] else ahead[:1])
