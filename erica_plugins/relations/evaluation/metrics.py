"""The metrics that `train` and `evaluate` report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from allennlp.training.metrics import Metric
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.document import Document, Labelled
from erica_plugins.modeling.field import UNTYPED
from erica_plugins.modeling.ratios import ratio
from erica_plugins.parallel.distributed import from_all_processes
from erica_plugins.relations.evaluation.matching import match_by_mention, match_exactly
from erica_plugins.relations.evaluation.scoring import (
    Fact,
    best_threshold,
    docred_scores,
    document_keys,
    fact_keys,
    gold_evidence,
)

_COLUMNS = 6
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
        # For each way of scoring, rows of: score, is correct, was seen in training, and the
        # sentences of its evidence that are predicted, gold, and both.
        self._rows: defaultdict[str, list[np.ndarray]] = defaultdict(list)
        self._counts: Counter[str] = Counter()

    @overrides(check_signature=False)
    def __call__(
        self, gold: Document, given: Document, found: Document, training: TrainingFacts
    ) -> None:
        """`given` has the relations predicted for gold entities, `found` those from raw text."""
        facts = gold_evidence(gold)
        self._counts["facts"] += len(facts)
        self._counts["evidence"] += sum(map(len, facts.values()))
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

    def best_threshold(self, floor: float, entities_given: bool = True) -> float | None:
        """`None` if no prediction was correct, since every threshold then gives F1 0."""
        scores, correct = self.outcomes(entities_given).T
        if not correct.any():
            return None
        return best_threshold(scores, correct, self._counts["facts"], floor)

    def calibrate(self, given: Any, found: Any) -> None:
        """Fits a `Calibration` to each kind of entities, and applies it to the scores held."""
        for calibration, names in ((given, ["given"]), (found, list(_END_TO_END))):
            calibration.fit(*self._table(names[0]).T[:2])
            for rows in (rows for name in names for rows in self._rows[name]):
                rows[:, 0] = calibration(rows[:, 0])

    def outcomes(self, entities_given: bool) -> np.ndarray:
        """Each prediction's score, and whether it is correct. Shape: (predictions, 2)"""
        return self._table("given" if entities_given else "end_to_end_f1")[:, :2]

    @overrides(check_signature=False)
    def get_metric(self, reset: bool = False, threshold: float = 0.5) -> dict[str, float]:
        metrics = self._scores("given", threshold) | self._evidence_scores(threshold)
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
        """A gold fact is credited once, to its highest score. Predictions come highest first.

        A prediction of which incomplete labels say nothing is left out.
        """
        labelled = gold.labelled or Labelled()
        missing = gold_evidence(gold)
        rows = []
        for relation in predicted.relations or ():
            head, tail = matches[relation.head], matches[relation.tail]
            fact = None if head is None or tail is None else Fact(head, tail, relation.relation)
            shown = set(relation.evidence)
            if fact in missing:
                wanted = missing.pop(fact)
                sentences = len(shown), len(wanted), len(shown & wanted)
                rows.append((relation.score, True, training.holds(gold, fact), *sentences))
            elif labelled.covers(
                -1 if head is None else head, -1 if tail is None else tail, relation.relation
            ):
                rows.append((relation.score, False, False, len(shown), 0, 0))
        self._rows[name].append(np.array(rows, dtype=float).reshape(-1, _COLUMNS))

    def _table(self, name: str) -> np.ndarray:
        return np.concatenate([np.zeros((0, _COLUMNS)), *self._rows[name]])

    def _scores(self, name: str, threshold: float) -> dict[str, float]:
        table = self._table(name)
        kept = table[table[:, 0] >= threshold]
        correct, seen = (int(total) for total in kept[:, 1:3].sum(0))
        return docred_scores(correct, seen, len(kept), self._counts["facts"])

    def _evidence_scores(self, threshold: float) -> dict[str, float]:
        table = self._table("given")
        shown, wanted, both = table[table[:, 0] >= threshold, 3:].T
        return {
            "evidence_f1": ratio(2 * both.sum(), shown.sum() + self._counts["evidence"]),
            "evidence_f1_of_correct": ratio(2 * both.sum(), shown[wanted > 0].sum() + wanted.sum()),
        }


def _typed_mentions(document: Document) -> set[Any]:
    return {(m, e.type or UNTYPED) for e in document.entities or () for m in e.name_mentions()}


def _mention_sets(document: Document) -> set[Iterable[Any]]:
    return {frozenset(entity.name_mentions()) for entity in document.entities or ()}
