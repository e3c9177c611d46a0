"""The encoder's output for one document."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from erica_plugins.document import WordRange


def mean_of_ranges(vectors: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
    """Row i is the mean of `vectors[starts[i]:ends[i]]`."""
    lengths = ends - starts
    offsets = lengths.cumsum(0) - lengths
    shifts = (starts - offsets).repeat_interleave(lengths)
    rows = torch.arange(len(shifts), device=vectors.device) + shifts
    return torch.nn.functional.embedding_bag(rows, vectors, offsets, mode="mean")


@dataclass(frozen=True)
class DocumentVectors:
    pieces: Tensor
    """Shape: (pieces, hidden)"""
    bounds: Tensor
    """Word i has the pieces from `bounds[i]` to `bounds[i + 1]`. Shape: (words + 1,)"""
    windows: Sequence[Tensor] = ()
    """The transformer's whole output for each window, special tokens included."""

    @cached_property
    def start(self) -> Tensor:
        """The mean of the windows' `[CLS]` vectors. Shape: (hidden,)"""
        return torch.stack([window[0] for window in self.windows]).mean(0)

    @cached_property
    def words(self) -> Tensor:
        """Shape: (words, hidden)"""
        return mean_of_ranges(self.pieces, self.bounds[:-1], self.bounds[1:])

    def means(self, ranges: Sequence[WordRange]) -> Tensor:
        """The mean over the pieces of each range. Shape: (ranges, hidden)"""
        edges = self.bounds[self.bounds.new_tensor(ranges).view(-1, 2)]
        return mean_of_ranges(self.pieces, edges[:, 0], edges[:, 1])
