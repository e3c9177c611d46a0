"""Seeded shares of a training set, such as the paper's 1% and 10%."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import TypeVar

from allennlp.common.checks import ConfigurationError

T = TypeVar("T")


def checked_fraction(fraction: float) -> float:
    if not 0 < fraction <= 1:
        raise ConfigurationError(f"fraction is {fraction}: it must be above 0 and at most 1")
    return fraction


def partition(
    items: Sequence[T], fraction: float, seed: int, group: Callable[[T], Hashable] = lambda _: None
) -> list[T]:
    """That share of each group, and at least one. With one seed, a share is part of any larger."""
    order = list(range(len(items)))
    Random(seed).shuffle(order)
    groups = defaultdict(list)
    for index in order:
        groups[group(items[index])].append(index)
    kept = (
        i for indexes in groups.values() for i in indexes[: round(fraction * len(indexes)) or 1]
    )
    return [items[index] for index in sorted(kept)]
