"""What a document's labels say of its pairs: true, false or unknown."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from erica_plugins.document import Document, Labelled

Pair = tuple[int, int]


class Targets(NamedTuple):
    gold: np.ndarray
    """From 0 to 1. Shape: (pairs, relations)"""
    known: np.ndarray
    """Shape: (pairs, relations)"""
    evidence: dict[int, set[int]]
    """The sentences for each row that has any."""


def pair_targets(
    document: Document,
    pairs: Sequence[Pair],
    scores: np.ndarray,
    columns: Mapping[str, int],
    soft_labels: bool,
) -> Targets:
    """A long text has a pair in several places, and need state its fact in only one.

    So a fact is true where the model `scores` it highest, and unknown in the others.
    """
    labelled = document.labelled or Labelled()
    rows = defaultdict(list)
    for row, pair in enumerate(pairs):
        rows[pair].append(row)
    gold = np.zeros((len(pairs), len(columns)), dtype=np.float32)
    known = np.ones(gold.shape, dtype=bool)
    if labelled.relations is not None:
        known[:, [n for label, n in columns.items() if label not in labelled.relations]] = False
    if labelled.pairs is not None:
        known[[row for row, pair in enumerate(pairs) if pair not in labelled.pairs]] = False
    for head, tail, label in labelled.exceptions:
        if label in columns:
            known[rows[head, tail], columns[label]] = False
    evidence: defaultdict[int, set[int]] = defaultdict(set)
    for triple in document.relations or ():
        if triple.relation in columns and (places := rows[triple.head, triple.tail]):
            column = columns[triple.relation]
            best = places[0]
            if len(places) > 1:
                best = places[scores[places, column].argmax()]
                known[places, column] = False
            known[best, column] = True
            gold[best, column] = triple.score if soft_labels and triple.score is not None else 1
            if triple.evidence:
                evidence[best].update(triple.evidence)
    return Targets(gold.clip(0, 1), known, evidence)
