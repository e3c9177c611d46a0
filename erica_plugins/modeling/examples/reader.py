"""Reading a task's files: JSON records or the data set's own format, in whole or in part."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from allennlp.data import DatasetReader, Instance
from overrides import overrides

from erica_plugins.errors import InputError, located
from erica_plugins.files import open_text
from erica_plugins.formats.checks import LabelSet, Spellings
from erica_plugins.formats.records import parse_records, peek_json
from erica_plugins.modeling.examples.example import Example, TaskField
from erica_plugins.modeling.partitions import checked_fraction, partition

_DEV_EVERY = 10
_PARTS = {"train": False, "dev": True}


class TaskReader(DatasetReader):
    """
    - `fraction`: the share of the examples to keep, such as ERICA's 0.01 and 0.1.
    - `seed`: chooses them. With one seed, a smaller share is part of a larger one.

    The path `FILE#dev` gives every tenth example of `FILE`, and `FILE#train` the others.
    """

    gold_field: ClassVar[str]
    """What a record calls its answer."""

    def __init__(self, fraction: float = 1.0, seed: int = 0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._fraction = checked_fraction(fraction)
        self._seed = seed

    def parse(self, record: object) -> Example:
        """From a JSON record: the data set's own, or raw text."""
        raise NotImplementedError

    def parse_lines(self, path: str, lines: Iterator[str]) -> Iterator[tuple[str, Example]]:
        """From a file that is not JSON. Each example comes after its place."""
        return self._parse_json(path, lines)

    def inventory(self, folder: Path) -> LabelSet | None:
        """The labels that a file in `folder` may use, if those are fixed."""
        return None

    def spelt(self, example: Any, inventory: LabelSet) -> Example:
        """With its labels as the inventory has them. An unknown one is an error."""
        return replace(example, gold=inventory.spelling(self.gold_field, example.gold))

    def group(self, example: Any) -> Hashable:
        """A partition keeps its share of each group."""
        return None

    def examples(self, path: str) -> Iterator[Example]:
        with open_text(path) as file:
            is_json, lines = peek_json(file)
            for place, example in (self._parse_json if is_json else self.parse_lines)(path, lines):
                yield replace(example, place=place)

    @overrides(check_signature=False)
    def text_to_instance(self, example: Example, inventory: LabelSet | None = None) -> Instance:
        return Instance({"examples": TaskField(example, inventory.labels if inventory else ())})

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        path, mark, part = str(file_path).rpartition("#")
        if not (mark and part in _PARTS):
            path, part = str(file_path), ""
        inventory = self.inventory(Path(path).parent)
        examples: Iterable[Example] = (
            example
            for number, example in enumerate(self._labelled(path, inventory), 1)
            if not part or _PARTS[part] == (number % _DEV_EVERY == 0)
        )
        if self._fraction < 1:
            examples = partition(list(examples), self._fraction, self._seed, self.group)
        example = None
        for example in examples:
            yield self.text_to_instance(example, inventory)
        if example is None:
            raise InputError(f"{file_path}: holds no examples")

    def _labelled(self, path: str, inventory: LabelSet | None) -> Iterator[Example]:
        spellings = Spellings()
        for example in self.examples(path):
            with located(example.place):
                if example.gold is None:
                    raise InputError(f"{self.gold_field}: is missing")
                if inventory:
                    example = self.spelt(example, inventory)
                for label in example.labels():
                    spellings.check(self.gold_field, label)
            yield example

    def _parse_json(self, path: str, lines: Iterator[str]) -> Iterator[tuple[str, Example]]:
        for place, record in parse_records(path, lines):
            with located(place):
                example = self.parse(record)
            yield place, example
