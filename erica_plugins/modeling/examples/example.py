"""One record of a task, and the field that carries it to the model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from allennlp.data import Instance
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.formats.document_json import to_json
from erica_plugins.modeling.field import PlainField

LABELS = "labels"


@dataclass(frozen=True, kw_only=True)
class Example:
    document: Document
    gold: Any = None
    """The task's answer, or `None` in a record without one."""
    place: str = "the record"
    """Its file and position, for messages."""

    def labels(self) -> Iterable[str]:
        """The classes in `gold` that the model must have."""
        return ()


class TaskField(PlainField):
    """`inventory` has the data set's classes, which the model gets even if no example does."""

    __slots__ = ["example", "inventory"]

    def __init__(self, example: Example, inventory: Sequence[str] = ()) -> None:
        self.example = example
        self.inventory = inventory

    @overrides
    def value(self) -> Example:
        return self.example

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        for label in self.inventory or self.example.labels():
            counter[LABELS][label] += 1

    @overrides
    def human_readable_repr(self) -> Any:
        return to_json(self.example.document) | {"gold": self.example.gold}

    def __len__(self) -> int:
        return len(self.example.document.words)


def example_of(instance: Instance) -> Any:
    return instance["examples"].as_tensor({})
