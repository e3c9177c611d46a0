"""Counts of what a corpus kept and dropped, which add up across shards."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from erica_plugins.document import Document

FILTERS = (
    "broken_markup",
    "evaluation_document",
    "too_few_words",
    "sentence_too_long",
    "too_few_entities",
    "too_few_triples",
)
"""In the order in which they apply."""


@dataclass
class Tally:
    totals: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    relations: Counter[str] = field(default_factory=Counter)
    redirect_loops: Counter[str] = field(default_factory=Counter)

    def keep(self, document: Document) -> None:
        entities = document.entities or ()
        self.relations.update(relation.relation for relation in document.relations or ())
        self.totals.update(
            documents=1,
            words=len(document.words),
            entities=len(entities),
            linked_entities=sum(entity.id is not None for entity in entities),
            mentions=sum(len(entity.mentions) for entity in entities),
        )

    def add(self, counts: dict[str, dict[str, int]]) -> None:
        """Adds the `vars` of another tally."""
        for name, counter in vars(self).items():
            counter.update(counts[name])

    def statistics(self) -> dict[str, Any]:
        def mean(total: int, per: str = "documents") -> float:
            return round(total / max(self.totals[per], 1), 2)

        return {
            "articles": self.totals["articles"],
            "documents": self.totals["documents"],
            "triples": self.relations.total(),
            "relations": len(self.relations),
            "words_per_document": mean(self.totals["words"]),
            "entities_per_document": mean(self.totals["entities"]),
            "linked_entities_per_document": mean(self.totals["linked_entities"]),
            "triples_per_document": mean(self.relations.total()),
            "mentions_per_entity": mean(self.totals["mentions"], per="entities"),
            "dropped_documents": {name: self.dropped[name] for name in FILTERS},
            "excluded_triples": self.totals["excluded_triples"],
            "redirect_loops": len(self.redirect_loops),
        }
