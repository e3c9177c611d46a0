"""Cuts a long sequence into overlapping windows."""

from itertools import pairwise
from math import ceil
from typing import NamedTuple


class Window(NamedTuple):
    """Positions `start` to `end` are read together, and supply `keep_start` to `keep_end`."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def overlapping_windows(length: int, size: int, overlap: int) -> list[Window]:
    """The fewest even windows of at most `size`. Each position is kept where it is most central."""
    if length == 0:
        return []
    count = max(1, ceil((length - overlap) / (size - overlap)))
    starts = [(length - overlap) * index // count for index in range(count + 1)]
    seams = [0, *(start + overlap // 2 for start in starts[1:-1]), length]
    return [
        Window(start, following + overlap, *kept)
        for (start, following), kept in zip(pairwise(starts), pairwise(seams), strict=True)
    ]
