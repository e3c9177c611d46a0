"""The metrics that `train` and `evaluate` report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from allennlp.training.metrics import Metric
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.document import Document
from erica_plugins.encoding.distributed import from_all_processes
from erica_plugins.encoding.field import UNTYPED
from erica_plugins.ratios import ratio
from erica_plugins.relations.matching import match_by_mention, match_exactly
from erica_plugins.relations.scoring import (
    Fact,
    best_threshold,
    docred_scores,
    document_keys,
    fact_keys,
    gold_facts,
)

_END_TO_END = {"end_to_end_f1": match_by_mention, "end_to_end_exact_f1": match_exactly}


class TrainingFacts(nn.Module):
    """Hashes of the facts that a model was trained on. They are saved with it, for Ign F1."""

    def __init__(self) -> None:
        super().__init__()
        self._keys: set[int] = set()

    def add(self, document: Document) -> None:
        self._keys |= document_keys(document)

    def holds(self, document: Document, fact: Fact) -> bool:
        return not self._keys.isdisjoint(fact_keys(document, fact))

    def share_between_processes(self) -> None:
        self._keys = set().union(*from_all_processes(self._keys))

    @overrides
    def get_extra_state(self) -> Tensor:
        return torch.tensor(sorted(self._keys), dtype=torch.int64)

    @overrides
    def set_extra_state(self, state: Any) -> None:
        self._keys = set(state.tolist())


@Metric.register("docred")
class RelationMetrics(Metric):
    """Keeps the score of each prediction, so that the threshold can be chosen afterwards."""

    def __init__(self) -> None:
        self.reset()

    @overrides
    def reset(self) -> None:
        # For each way of scoring, rows of: score, is correct, was seen in training.
        self._rows: defaultdict[str, list[np.ndarray]] = defaultdict(list)
        self._counts: Counter[str] = Counter()

    @overrides(check_signature=False)
    def __call__(
        self, gold: Document, given: Document, found: Document, training: TrainingFacts
    ) -> None:
        """`given` has the relations predicted for gold entities, `found` those from raw text."""
        facts = gold_facts(gold)
        self._counts["facts"] += len(facts)
        gold_entities, found_entities = gold.entities or (), found.entities or ()
        self._add("given", given, range(len(gold_entities)), gold, training)
        for name, match in _END_TO_END.items():
            self._add(name, found, match(found_entities, gold_entities), gold, training)
        for name, (wanted, got) in {
            "mention_f1": (_typed_mentions(gold), _typed_mentions(found)),
            "entity_f1": (_mention_sets(gold), _mention_sets(found)),
        }.items():
            self._counts[f"{name} both"] += 2 * len(wanted & got)
            self._counts[f"{name} either"] += len(wanted) + len(got)

    def share_between_processes(self) -> None:
        states = from_all_processes((dict(self._rows), self._counts))
        self.reset()
        for rows, counts in states:
            self._counts.update(counts)
            for name, parts in rows.items():
                self._rows[name] += parts

    def best_threshold(self, floor: float) -> float | None:
        """`None` if no prediction was correct, since every threshold then gives F1 0."""
        scores, correct, _ = self._table("given").T
        if not correct.any():
            return None
        return best_threshold(scores, correct, self._counts["facts"], floor)

    @overrides(check_signature=False)
    def get_metric(self, reset: bool = False, threshold: float = 0.5) -> dict[str, float]:
        metrics = self._scores("given", threshold)
        for name in _END_TO_END:
            metrics[name] = self._scores(name, threshold)["f1"]
        for name in ("mention_f1", "entity_f1"):
            metrics[name] = ratio(self._counts[f"{name} both"], self._counts[f"{name} either"])
        if reset:
            self.reset()
        return metrics

    def _add(
        self,
        name: str,
        predicted: Document,
        matches: Sequence[int | None],
        gold: Document,
        training: TrainingFacts,
    ) -> None:
        """A gold fact is credited once, to its highest score. Predictions come highest first."""
        missing = gold_facts(gold)
        rows = []
        for relation in predicted.relations or ():
            head, tail = matches[relation.head], matches[relation.tail]
            fact = None if head is None or tail is None else Fact(head, tail, relation.relation)
            if fact in missing:
                missing.remove(fact)
                rows.append((relation.score, True, training.holds(gold, fact)))
            else:
                rows.append((relation.score, False, False))
        self._rows[name].append(np.array(rows, dtype=float).reshape(-1, 3))

    def _table(self, name: str) -> np.ndarray:
        return np.concatenate([np.zeros((0, 3)), *self._rows[name]])

    def _scores(self, name: str, threshold: float) -> dict[str, float]:
        table = self._table(name)
        kept = table[table[:, 0] >= threshold]
        correct, seen = (int(total) for total in kept[:, 1:].sum(0))
        return docred_scores(correct, seen, len(kept), self._counts["facts"])


def _typed_mentions(document: Document) -> set[Any]:
    return {(m, e.type or UNTYPED) for e in document.entities or () for m in e.mentions}


def _mention_sets(document: Document) -> set[Iterable[Any]]:
    return {frozenset(entity.mentions) for entity in document.entities or ()}
