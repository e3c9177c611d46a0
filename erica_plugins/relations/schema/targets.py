"""What a batch of labelled documents says of each label: true, false, or nothing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from erica_plugins.document import Document, Labelled
from erica_plugins.relations.schema.catalogue import Catalogue


class Targets(NamedTuple):
    """Shape: (items, labels)"""

    true: np.ndarray
    false: np.ndarray
    broader: np.ndarray
    """True, but a narrower type should score higher."""

    def of_labels(self, numbers: np.ndarray) -> "Targets":
        return Targets(*(table[:, numbers] for table in self))


def span_targets(
    types: Sequence[int | None], complete: np.ndarray, catalogue: Catalogue, unlike: np.ndarray
) -> Targets:
    """Each span has a type's number, or -1 if it is no mention, or `None` if its type is unknown.

    `complete`, (spans, labels), has the types that each span's document labels in full. Beyond
    those, a mention is not of its type's rivals, nor of `unlike` types of another kind.
    """
    numbers = np.array([-1 if number is None else number for number in types], dtype=np.int64)
    is_typed = (numbers >= 0)[:, None]
    is_known = np.array([number is not None for number in types], dtype=bool)[:, None]
    true = catalogue.includes[numbers] & is_typed
    excluded = catalogue.rivals[numbers] | unlike[numbers] & ~catalogue.kindred[numbers]
    false = (complete & is_known | excluded & is_typed) & ~true
    return Targets(true, false, true & (numbers[:, None] != np.arange(true.shape[1])))


def pair_targets(
    documents: Sequence[Document], pairs: np.ndarray, catalogue: Catalogue, unlike: np.ndarray
) -> Targets:
    """`pairs`, (pairs, 2), numbers the entities through all the documents.

    Beyond the relations that its document labels in full, a related pair has none that is `unlike`
    all of its own.
    """
    rows = {(head, tail): row for row, (head, tail) in enumerate(pairs.tolist())}
    true, covered, unknown = np.zeros((3, len(pairs), len(catalogue.entries)), dtype=bool)
    first = 0
    for document in documents:
        labelled, last = document.labelled or Labelled(), first + len(document.entities or ())
        own = (first <= pairs[:, 0]) & (pairs[:, 0] < last)
        if labelled.pairs is not None:
            own &= [(head, tail) in labelled.pairs for head, tail in (pairs - first).tolist()]
        covered[own] = catalogue.mask(labelled.relations)
        facts = [(r.head, r.tail, r.relation) for r in document.relations or ()]
        for table, triples in ((true, facts), (unknown, labelled.exceptions)):
            for head, tail, label in triples:
                row = rows.get((first + head, first + tail))
                if row is not None and label in catalogue.numbers:
                    table[row, catalogue.numbers[label]] = True
        first = last
    for related in np.flatnonzero(true.any(1)):
        covered[related] |= unlike[true[related]].all(0)
    return Targets(true, covered & ~true & ~unknown, np.zeros_like(true))
