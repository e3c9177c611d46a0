"""Reads mentions with their types."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from allennlp.data import DatasetReader
from overrides import overrides

from erica_plugins.errors import InputError
from erica_plugins.files import open_text
from erica_plugins.formats.checks import LabelSet
from erica_plugins.formats.figer import from_figer, is_figer, parse_bio
from erica_plugins.formats.tagged import from_marked_text
from erica_plugins.modeling.examples.example import Example
from erica_plugins.modeling.examples.reader import TaskReader


@dataclass(frozen=True, kw_only=True)
class TypingExample(Example):
    """`gold` has a list of types for each of the document's entities."""

    @overrides
    def labels(self) -> Iterable[str]:
        return chain.from_iterable(self.gold or ())

    def types_in(self, inventory: LabelSet) -> list[list[str]]:
        """The JSON form adds parents, such as `/people`, that are no types. Those are left out."""

        def is_only_a_parent(label: str) -> bool:
            return label not in inventory.labels and any(
                known.startswith(f"{label}/") for known in inventory.labels
            )

        return [
            sorted(
                {
                    inventory.spelling(f"mentions[{index}].labels", label)
                    for label in labels
                    if not is_only_a_parent(label)
                }
            )
            for index, labels in enumerate(self.gold)
        ]


@DatasetReader.register("figer")
class FigerReader(TaskReader):
    """The types are those of a `types.txt` beside the data, or else those of the training file."""

    gold_field = "labels"

    @overrides
    def parse(self, record: object) -> Example:
        if is_figer(record):
            document, types = from_figer(record)
            return TypingExample(document=document, gold=types)
        document = from_marked_text(record)
        assert isinstance(record, dict)
        if not document.entities and record.get("entities") is None and document.words:
            raise InputError("entities: is missing; give them, or tag the text with <e1>…</e1>")
        return TypingExample(document=replace(document, relations=None))

    @overrides
    def parse_lines(self, path: str, lines: Iterator[str]) -> Iterator[tuple[str, Example]]:
        for place, (document, types) in parse_bio(path, lines):
            yield place, TypingExample(document=document, gold=types)

    @overrides
    def inventory(self, folder: Path) -> LabelSet | None:
        if not (path := folder / "types.txt").is_file():
            return None
        with open_text(path) as file:
            return LabelSet(filter(None, map(str.strip, file)), f"those in {path}")

    @overrides
    def spelt(self, example: Any, inventory: LabelSet) -> Example:
        return replace(example, gold=example.types_in(inventory))
