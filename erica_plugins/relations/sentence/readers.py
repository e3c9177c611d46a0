"""Readers for SemEval, TACRED and Wiki80."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from allennlp.data import DatasetReader
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.formats.checks import LabelSet
from erica_plugins.formats.records import Record, read_json
from erica_plugins.formats.semeval import parse_semeval
from erica_plugins.formats.sentence_json import from_sentence, is_sentence
from erica_plugins.formats.tagged import from_marked_text
from erica_plugins.modeling.examples.example import Example
from erica_plugins.modeling.examples.reader import TaskReader
from erica_plugins.relations.sentence.labels import SEMEVAL, TACRED


@dataclass(frozen=True, kw_only=True)
class SentenceExample(Example):
    """The document has two entities, the head first, and `gold` is their label."""

    @overrides
    def labels(self) -> Iterable[str]:
        return () if self.gold is None else (self.gold,)


class _Labelled(Record):
    relation: str | None = None


@DatasetReader.register("wiki80")
class SentenceReader(TaskReader):
    """The labels are `labels`, or the data set's own, or the keys of a `rel2id.json` beside the
    data, or else those of the training file. A partition keeps its share of each."""

    gold_field = "relation"
    own_labels: ClassVar[LabelSet | None] = None

    def __init__(self, labels: list[str] | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._labels = LabelSet(labels, "the reader's labels") if labels else self.own_labels

    @overrides
    def parse(self, record: object) -> Example:
        if is_sentence(record):
            return _example(from_sentence(record))
        example = _example(from_marked_text(record))
        return replace(example, gold=_Labelled.parse(record).relation or example.gold)

    @overrides
    def inventory(self, folder: Path) -> LabelSet | None:
        path = folder / "rel2id.json"
        if self._labels or not path.is_file():
            return self._labels
        if not isinstance(numbers := read_json(path), dict):
            raise InputError(f"{path}: expected a JSON object from each relation to its number")
        return LabelSet(numbers, f"those in {path}")

    @overrides
    def group(self, example: Any) -> Hashable:
        return example.gold


@DatasetReader.register("tacred")
class TacredReader(SentenceReader):
    own_labels = TACRED


@DatasetReader.register("semeval")
class SemevalReader(SentenceReader):
    own_labels = SEMEVAL

    @overrides
    def parse_lines(self, path: str, lines: Iterator[str]) -> Iterator[tuple[str, Example]]:
        for place, document in parse_semeval(path, lines):
            with located(place):
                example = _example(document)
            yield place, example


def _example(document: Document) -> SentenceExample:
    if (count := len(document.entities or ())) != 2:
        raise InputError(
            f"entities: found {count}, and a relation needs 2: tag the text with <e1>…</e1> and "
            "<e2>…</e2>, or give entities"
        )
    relations = document.relations or ()
    if [(r.head, r.tail) for r in relations] not in ([], [(0, 1)]):
        raise InputError("relations: expected one, with head 0 and tail 1")
    gold = relations[0].relation if relations else None
    return SentenceExample(document=replace(document, relations=None), gold=gold)
