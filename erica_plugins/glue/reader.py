"""Reads a GLUE task's tables, and JSON records with one text or two."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from allennlp.data import DatasetReader
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.formats.checks import LabelSet
from erica_plugins.formats.records import Record
from erica_plugins.glue.tasks import HIGHEST_SCORE, task_named
from erica_plugins.glue.tsv import rows_of
from erica_plugins.modeling.examples.example import Example
from erica_plugins.modeling.examples.reader import TaskReader
from erica_plugins.text.segmentation import from_spaced


@dataclass(frozen=True, kw_only=True)
class GlueExample(Example):
    """`gold` is a label, or STS-B's score."""

    second: Document | None = None

    @overrides
    def labels(self) -> Iterable[str]:
        return (self.gold,) if isinstance(self.gold, str) else ()


class _Identified(Record):
    id: object = None
    index: object = None


@DatasetReader.register("glue")
class GlueReader(TaskReader):
    """`task` is cola, sst2, mrpc, stsb, qqp, mnli, qnli, rte or wnli."""

    gold_field = "label"

    def __init__(self, task: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._task = task_named(task)
        self._labels = LabelSet(self._task.labels, f"{task}'s")

    @overrides
    def parse(self, record: object) -> Example:
        """The texts are `text` and `text_pair`, `sentence1` and `sentence2`, or the columns."""
        identity = _Identified.parse(record)
        assert isinstance(record, dict)
        count = len(self._task.texts)
        namings = (("text", "text_pair"), self._task.texts, ("sentence1", "sentence2"))
        names = next((naming for naming in namings if naming[0] in record), namings[0])
        if extra := record.keys() & names[count:]:
            raise InputError(f"{min(extra)}: this task takes one text")
        first, *second = (_document(name, record) for name in names[:count])
        label = self._task.label if self._task.label in record else "label"
        return GlueExample(
            document=replace(first, id=identity.index if identity.id is None else identity.id),
            second=second[0] if second else None,
            gold=self._gold(label, record.get(label)),
        )

    @overrides
    def parse_lines(self, path: str, lines: Iterator[str]) -> Iterator[tuple[str, Example]]:
        for place, row in rows_of(path, lines, self._task):
            with located(place):
                example = self.parse(row)
            yield place, example

    @overrides
    def inventory(self, folder: Path) -> LabelSet | None:
        return self._labels if self._task.labels else None

    def _gold(self, field: str, value: object) -> str | float | None:
        if value is None:
            return None
        if self._task.labels:
            return self._labels.spelling(field, str(value).removesuffix(".0"))
        try:
            if 0 <= (score := float(str(value))) <= HIGHEST_SCORE:
                return score
        except ValueError:
            pass
        raise InputError(f"{field}: expected a number from 0 to 5, got {value!r}")


def _document(field: str, record: dict[str, object]) -> Document:
    with located(field):
        if not isinstance(text := record.get(field), str):
            raise InputError(
                f"expected a string, got {text!r}" if field in record else "is missing"
            )
        return from_spaced(text)
