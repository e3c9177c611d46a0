"""A paired bootstrap test: could the choice of documents explain the gap between two systems?"""

import numpy as np

from erica_plugins.coref.pairing import count_documents, read_clustered
from erica_plugins.coref.scoring import METRICS, precision_recall_f1
from erica_plugins.errors import InputError
from erica_plugins.files import StrPath

MAX_SAMPLES = 1_000_000
_ROUNDING = 1e-12


def compare_files(
    key: StrPath, first: StrPath, second: StrPath, singletons: bool, samples: int, seed: int
) -> dict[str, object]:
    if not 1 <= samples <= MAX_SAMPLES:
        raise InputError(f"--samples: is {samples}, and must be from 1 to {MAX_SAMPLES:,}")
    if seed < 0:
        raise InputError(f"--seed: is {seed}, and must not be negative")
    keys = read_clustered(key)
    if len(keys) < 2:
        raise InputError(f"{key}: has one document, and the test resamples documents")
    counts = [count_documents(keys, read_clustered(path), singletons) for path in (first, second)]
    settings = {"documents": len(keys), "samples": samples, "singletons": singletons}
    return {**paired_bootstrap(counts[0], counts[1], samples, seed), **settings}


def paired_bootstrap(
    first: np.ndarray, second: np.ndarray, samples: int, seed: int
) -> dict[str, dict[str, float]]:
    """From each system's counts for the same documents. A difference is second less first.

    The two-sided p-value is the share of resamples whose difference lies at least as far from
    the observed one as that lies from zero.
    """
    both = np.stack([first, second], axis=1)  # Shape: (documents, 2, metrics, counts)
    rng = np.random.default_rng(seed)
    totals = [both[rng.integers(len(both), size=len(both))].sum(0) for _ in range(samples)]
    observed, drawn = _f1(both.sum(0)), _f1(np.array(totals))
    difference, differences = observed[1] - observed[0], drawn[:, 1] - drawn[:, 0]
    extreme = (abs(differences - difference) >= abs(difference) - _ROUNDING).sum(0)
    low, high = np.quantile(differences, [0.025, 0.975], axis=0)
    columns = {
        "first": observed[0],
        "second": observed[1],
        "difference": difference,
        "low": low,
        "high": high,
        "p_value": (extreme + 1) / (samples + 1),
    }
    return {
        f"{metric}_f1": {name: float(values[index]) for name, values in columns.items()}
        for index, metric in enumerate((*METRICS, "conll"))
    }


def _f1(counts: np.ndarray) -> np.ndarray:
    """Each metric's F1, and then the mean of the first three."""
    f1 = precision_recall_f1(counts)[2]
    return np.concatenate([f1, f1[..., :3].mean(-1, keepdims=True)], axis=-1)
