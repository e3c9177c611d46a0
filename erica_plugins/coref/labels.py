"""What a document's labels say of each span, which for partial labels is often nothing."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from erica_plugins.coref.passages import Passage
from erica_plugins.document import Document, WordRange
from erica_plugins.text.phrases import Kind, describe

NO_MENTION = -1
UNKNOWN = -2
_CONJUNCTIONS = frozenset({"and", "or"})


class ClusterLabels:
    """`complete` is `None` if all mentions are listed, or else the kinds of which all are.

    Partial labels seldom draw a mention's edges as the model's scheme does. So each listed mention
    stands for the model's best span that holds it and has the same head.
    """

    def __init__(
        self, clusters: Iterable[Iterable[WordRange]], complete: Sequence[str] | None = None
    ) -> None:
        # A span that is in two clusters counts in the first.
        numbered = reversed(list(enumerate(clusters)))
        self._numbers = {words: number for number, ranges in numbered for words in ranges}
        self._complete = complete
        self._marked: dict[WordRange, int] = {}

    @classmethod
    def of(cls, document: Document) -> "ClusterLabels":
        return cls(document.entity_ranges(), listed_kinds(document))

    def mark(self, passage: Passage, spans: Tensor, scores: Tensor) -> Tensor:
        """For each span of the passage, its cluster's number, `NO_MENTION` or `UNKNOWN`."""
        listed = {
            WordRange(start - passage.offset, end - passage.offset): number
            for (start, end), number in self._numbers.items()
            if passage.offset <= start and end <= passage.offset + len(passage.words)
        }
        marks = spans.new_full((len(spans),), NO_MENTION if self._complete is None else UNKNOWN)
        rows = _rows(spans, listed)
        if self._complete is not None:
            marks[self._ruled_out(spans, list(listed))] = NO_MENTION
            rivals, rows = self._best_edges(passage.words, spans, scores, rows)
            marks[rivals] = NO_MENTION
        marks[list(rows.values())] = marks.new_tensor([listed[words] for words in rows])
        return marks

    def remember(self, ranges: Iterable[WordRange], marks: Tensor) -> None:
        """Later windows need the marks of the mentions that they carry."""
        self._marked.update(zip(ranges, marks.tolist(), strict=True))

    def __getitem__(self, words: WordRange) -> int:
        return self._marked[words]

    def _ruled_out(self, spans: Tensor, listed: list[WordRange]) -> Tensor:
        """The spans that cross a listed mention, or are a part of a name."""
        starts, ends = spans[:, :1], spans[:, 1:]
        first, last = spans.new_tensor(listed).view(-1, 2).unbind(1)
        overlaps = (starts < last) & (first < ends) & ((first < starts) | (ends < last))
        if "names" not in (self._complete or ()):
            overlaps &= (starts < first) | (last < ends)
        return overlaps.any(1)

    def _best_edges(
        self, words: list[str], spans: Tensor, scores: Tensor, rows: dict[WordRange, int]
    ) -> tuple[list[int], dict[WordRange, int]]:
        """The rows of likely spans that are no mentions, and the row for each listed mention."""
        by_head = {r.start + describe(words[r.start : r.end]).head: r for r in rows}
        best, rivals = dict(rows), list(rows.values())
        likely = scores.topk(min(len(scores), len(words))).indices
        for row, (start, end) in zip(likely.tolist(), spans[likely].tolist(), strict=True):
            phrase = describe(words[start:end])
            listed = by_head.get(start + phrase.head)
            if listed is None:
                if phrase.kind == Kind.NAME and "names" in (self._complete or ()):
                    rivals.append(row)
            elif (start, end) not in rows and _CONJUNCTIONS.isdisjoint(
                words[start : listed.start] + words[listed.end : end]
            ):
                rivals.append(row)
                if (
                    start <= listed.start
                    and listed.end <= end
                    and scores[row] > scores[best[listed]]
                ):
                    best[listed] = row
        return rivals, best


def listed_kinds(document: Document) -> tuple[str, ...] | None:
    """`None` unless the document's clusters are partial."""
    return document.labelled.coreference if document.labelled else None


def _rows(spans: Tensor, wanted: Iterable[WordRange]) -> dict[WordRange, int]:
    """Where `spans` has each of the wanted ranges, if it does."""
    base = spans.new_tensor([2**32, 1])
    keys = (spans.new_tensor(list(wanted)).view(-1, 2) * base).sum(1)
    rows = torch.isin((spans * base).sum(1), keys).nonzero()[:, 0]
    return dict(zip(map(WordRange._make, spans[rows].tolist()), rows.tolist(), strict=True))
