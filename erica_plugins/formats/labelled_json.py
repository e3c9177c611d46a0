"""The `labelled` key of our JSON: which of a document's labels are complete."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from erica_plugins.document import Labelled
from erica_plugins.formats.checks import check_indexes
from erica_plugins.formats.records import Record


class _Triple(Record):
    head: int
    tail: int
    relation: str


class LabelledRecord(Record):
    # A misspelt key would silently turn unknown labels into false ones.
    model_config = ConfigDict(extra="forbid")

    types: list[str] | None = None
    relations: list[str] | None = None
    pairs: list[Annotated[list[int], Field(min_length=2, max_length=2)]] | None = None
    exceptions: list[_Triple] = Field(default_factory=list, alias="except")
    grouping: bool = True
    coreference: list[Literal["names"]] | None = None

    def checked(self, entities: int) -> Labelled:
        for index, pair in enumerate(self.pairs or ()):
            check_indexes(f"labelled.pairs[{index}]", pair, entities, "entities")
        for index, triple in enumerate(self.exceptions):
            ends = triple.head, triple.tail
            check_indexes(f"labelled.except[{index}]", ends, entities, "entities")
        return Labelled(
            None if self.types is None else frozenset(self.types),
            None if self.relations is None else frozenset(self.relations),
            None if self.pairs is None else frozenset((head, tail) for head, tail in self.pairs),
            frozenset((triple.head, triple.tail, triple.relation) for triple in self.exceptions),
            self.grouping,
            None if self.coreference is None else tuple(self.coreference),
        )


def labelled_json(labelled: Labelled) -> dict[str, Any]:
    pairs = None if labelled.pairs is None else map(list, labelled.pairs)
    parts: dict[str, Any] = {
        "types": labelled.types,
        "relations": labelled.relations,
        "pairs": pairs,
        "coreference": labelled.coreference,
    }
    return {key: sorted(part) for key, part in parts.items() if part is not None} | {
        "except": [
            {"head": head, "tail": tail, "relation": relation}
            for head, tail, relation in sorted(labelled.exceptions)
        ],
        "grouping": labelled.grouping,
    }
