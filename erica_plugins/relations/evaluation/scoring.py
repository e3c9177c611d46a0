"""DocRED's F1 and Ign F1, and the threshold that makes F1 highest."""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import product
from typing import NamedTuple

import numpy as np

from erica_plugins.document import Document, Entity
from erica_plugins.modeling.ratios import f1, ratio


class Fact(NamedTuple):
    head: int
    tail: int
    relation: str


def gold_facts(document: Document) -> set[Fact]:
    return {Fact(r.head, r.tail, r.relation) for r in document.relations or ()}


def gold_evidence(document: Document) -> dict[Fact, set[int]]:
    facts: dict[Fact, set[int]] = {}
    for r in document.relations or ():
        facts.setdefault(Fact(r.head, r.tail, r.relation), set()).update(r.evidence)
    return facts


def fact_keys(document: Document, fact: Fact) -> Iterator[int]:
    """A fact across documents: a 64-bit hash for each head name, tail name and the relation."""
    assert document.entities is not None
    head, tail = (_names(document, document.entities[i]) for i in (fact.head, fact.tail))
    for names in product(head, tail, [fact.relation]):
        yield int.from_bytes(blake2b(ascii(names).encode(), digest_size=8).digest(), signed=True)


def document_keys(document: Document) -> set[int]:
    return {key for fact in gold_facts(document) for key in fact_keys(document, fact)}


def _names(document: Document, entity: Entity) -> set[str]:
    return set(entity.aliases or map(document.text_of, entity.mentions))


def docred_scores(correct: int, seen: int, predicted: int, gold: int) -> dict[str, float]:
    """`seen` counts the correct facts that training holds. They leave Ign F1's precision only."""
    precision, recall = ratio(correct, predicted), ratio(correct, gold)
    return {
        "precision": precision,
        "recall": recall,
        "f1": f1(precision, recall),
        "ign_f1": f1(ratio(correct - seen, predicted - seen), recall),
    }


def best_threshold(scores: np.ndarray, correct: np.ndarray, gold: int, floor: float) -> float:
    """Midway between the two scores where a cut gives the highest F1. All are `floor` or more."""
    order = np.argsort(-scores, kind="stable")
    ranked = scores[order]
    below = np.append(ranked[1:], floor)
    f1s = 2 * correct[order].cumsum() / (np.arange(1, len(ranked) + 1) + gold)
    f1s[:-1][ranked[:-1] == below[:-1]] = -1  # No threshold separates equal scores.
    cut = f1s.argmax()
    return float(ranked[cut] + below[cut]) / 2
