"""Inverse and implied relations, as rules counted from the training set."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch
from allennlp.common import Registrable
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.document import Document, Relation
from erica_plugins.parallel.distributed import from_all_processes

# A premise is a path from head to tail. A step is 2 * relation, plus 1 if it is walked backwards.
Premise = tuple[int, int]
_NO_STEP = -1
_MOST_STEPS_FROM_AN_ENTITY = 64


class RelationRules(nn.Module, Registrable):
    """A rule says that a path of one or two triples implies a triple between its ends.

    It needs `min_support` cases, and to hold in `min_confidence` of them. The model offers
    `labels` to the constructor, and the callback `learn_rules` does the counting.
    """

    default_implementation = "paths"

    def __init__(
        self, labels: Sequence[str], min_confidence: float = 0.8, min_support: int = 10
    ) -> None:
        super().__init__()
        self._labels = list(labels)
        self._numbers = {label: number for number, label in enumerate(labels)}
        self._min_confidence = min_confidence
        self._min_support = min_support
        # For each premise: the implied relation, the cases in which it held, and all cases.
        self._rules: dict[Premise, list[tuple[int, int, int]]] = {}

    def learn(self, documents: Iterable[Document]) -> None:
        cases: Counter[Premise] = Counter()
        held: Counter[tuple[Premise, int]] = Counter()
        for document in documents:
            triples = [r for r in document.relations or () if r.score is None]
            triples = [r for r in triples if r.relation in self._numbers]
            between = defaultdict(set)
            for triple in triples:
                between[triple.head, triple.tail].add(self._numbers[triple.relation])
            for premise, head, tail in {path[:3] for path in self._paths(triples)}:
                cases[premise] += 1
                held.update((premise, relation) for relation in between[head, tail])
        cases = sum(from_all_processes(cases), Counter[Premise]())
        held = sum(from_all_processes(held), Counter[tuple[Premise, int]]())
        self._rules = {}
        for (premise, relation), count in sorted(held.items()):
            # One more case counts against each rule, so that a rare one is less sure.
            total = cases[premise] + 1
            is_strong = count >= max(self._min_support, self._min_confidence * total)
            if is_strong and premise != (2 * relation, _NO_STEP):
                self._rules.setdefault(premise, []).append((relation, count, total))

    def forward(self, triples: Sequence[Relation]) -> list[Relation]:
        """An implied triple scores its rule's confidence times its premises' scores, if higher."""
        best = {(triple.head, triple.tail, triple.relation): triple for triple in triples}
        for premise, head, tail, used in self._paths(triples):
            for relation, count, total in self._rules.get(premise, ()):
                score = count / total
                for triple in used:
                    score *= triple.score or 0
                key = head, tail, self._labels[relation]
                if key not in best:
                    evidence = tuple(sorted({n for triple in used for n in triple.evidence}))
                    best[key] = Relation(*key, score=score, evidence=evidence)
                elif score > (best[key].score or 0):
                    best[key] = replace(best[key], score=score)
        return list(best.values())

    def _paths(
        self, triples: Sequence[Relation]
    ) -> Iterator[tuple[Premise, int, int, tuple[Relation, ...]]]:
        steps: defaultdict[int, list[tuple[int, int, Relation]]] = defaultdict(list)
        for triple in sorted(triples, key=lambda triple: -(triple.score or 0)):
            step = 2 * self._numbers[triple.relation]
            steps[triple.head].append((step, triple.tail, triple))
            steps[triple.tail].append((step + 1, triple.head, triple))
        for head, own in steps.items():
            for step, middle, first in own:
                yield (step, _NO_STEP), head, middle, (first,)
                for onward, tail, second in steps[middle][:_MOST_STEPS_FROM_AN_ENTITY]:
                    if tail != head:
                        yield (step, onward), head, tail, (first, second)

    @overrides
    def get_extra_state(self) -> Tensor:
        rows = [(*premise, *rule) for premise, rules in self._rules.items() for rule in rules]
        return torch.tensor(rows, dtype=torch.int64)

    @overrides
    def set_extra_state(self, state: Any) -> None:
        self._rules = {}
        for step, onward, relation, count, total in state.tolist():
            self._rules.setdefault((step, onward), []).append((relation, count, total))


RelationRules.register("paths")(RelationRules)
