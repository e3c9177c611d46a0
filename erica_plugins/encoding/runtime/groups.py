"""Puts windows of piece ids together as the tensors that a transformer takes."""

from collections.abc import Iterator

import torch
from torch import Tensor

LEAST_FILL = 0.75


def by_length(inputs: list[list[int]], budget: int, least_fill: float) -> Iterator[list[int]]:
    """Longest first. A group ends at the budget, or where a row would be too much padding."""
    group: list[int] = []
    for index in sorted(range(len(inputs)), key=lambda i: -len(inputs[i])):
        width = len(inputs[group[0]]) if group else 0
        if width * (len(group) + 1) > budget or len(inputs[index]) < least_fill * width:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def padded(windows: list[list[int]], width: int, padding_id: int) -> Tensor:
    return torch.tensor([ids + [padding_id] * (width - len(ids)) for ids in windows])


def segment_numbers(ids: Tensor, separator_id: int) -> Tensor:
    """1 after each row's first separator, and 0 up to there."""
    is_separator = (ids == separator_id).long()
    return (is_separator.cumsum(1) - is_separator).clamp(max=1)
