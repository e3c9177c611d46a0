"""MUC, B³, CEAFe and mention F1, as the CoNLL reference scorer (v8.01) counts them."""

from collections import Counter
from collections.abc import Hashable, Iterable

import numpy as np

METRICS = ("muc", "b3", "ceafe", "mention")
COUNTS = ("recall_numerator", "recall_denominator", "precision_numerator", "precision_denominator")

Clusters = Iterable[Iterable[Hashable]]


def count(key: Clusters, response: Clusters, singletons: bool = True) -> np.ndarray:
    """One document's `COUNTS` for each of `METRICS`. A corpus has their sum. Shape: (4, 4)"""
    gold, found = _cluster_of(key, singletons), _cluster_of(response, singletons)
    gold_sizes, found_sizes = Counter(gold.values()), Counter(found.values())
    shared = Counter((cluster, found[m]) for m, cluster in gold.items() if m in found)
    links = sum(size - 1 for size in shared.values())
    b3_recall = sum(size**2 / gold_sizes[g] for (g, _), size in shared.items())
    b3_precision = sum(size**2 / found_sizes[f] for (_, f), size in shared.items())
    aligned = _best_alignment(
        {(g, f): 2 * size / (gold_sizes[g] + found_sizes[f]) for (g, f), size in shared.items()}
    )
    return np.array(
        [
            [links, len(gold) - len(gold_sizes), links, len(found) - len(found_sizes)],
            [b3_recall, len(gold), b3_precision, len(found)],
            [aligned, len(gold_sizes), aligned, len(found_sizes)],
            [shared.total(), len(gold), shared.total(), len(found)],
        ],
        dtype=float,
    )


def scores(counts: np.ndarray) -> dict[str, float]:
    result = {}
    for metric, *values in zip(METRICS, *precision_recall_f1(counts), strict=True):
        for name, value in zip(("precision", "recall", "f1"), values, strict=True):
            result[f"{metric}_{name}"] = float(value)
    return result | {"conll_f1": (result["muc_f1"] + result["b3_f1"] + result["ceafe_f1"]) / 3}


def precision_recall_f1(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Over the last axis. A score with nothing to count is 0."""
    recall = _ratio(counts[..., 0], counts[..., 1])
    precision = _ratio(counts[..., 2], counts[..., 3])
    return precision, recall, _ratio(2 * precision * recall, precision + recall)


def _ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0)


def _cluster_of(clusters: Clusters, singletons: bool) -> dict[Hashable, int]:
    """A mention that is listed again stays in its first cluster."""
    cluster_of: dict[Hashable, int] = {}
    for index, cluster in enumerate(clusters):
        for mention in cluster:
            cluster_of.setdefault(mention, index)
    sizes = Counter(cluster_of.values())
    return {m: index for m, index in cluster_of.items() if singletons or sizes[index] > 1}


def _best_alignment(similarities: dict[tuple[int, int], float]) -> float:
    """The greatest sum over one-to-one pairs. It is sparse, as a book has thousands of clusters."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    if not similarities:
        return 0.0
    rows, columns = np.array(list(similarities)).T
    # The solver matches every row and reads 0 as no edge: add a spare column for each, and add 1.
    every_row = np.arange(rows.max() + 1)
    weights = np.r_[np.array(list(similarities.values())) + 1, np.ones(len(every_row))]
    cells = np.r_[rows, every_row], np.r_[columns, columns.max() + 1 + every_row]
    graph = coo_array((weights, tuple(index.astype(np.int32) for index in cells))).tocsr()
    pairs = zip(*min_weight_full_bipartite_matching(graph, maximize=True), strict=True)
    return sum(similarities.get(pair, 0.0) for pair in pairs)
