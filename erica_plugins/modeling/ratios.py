"""Scores that are 0 where nothing was counted."""


def ratio(part: float, whole: float) -> float:
    # A NumPy scalar among the metrics would make a checkpoint unsafe to load.
    return float(part / whole) if whole else 0.0


def f1(precision: float, recall: float) -> float:
    return ratio(2 * precision * recall, precision + recall)
