"""Recent training items of each label, which stand in for a user's examples."""

import random
from collections import defaultdict, deque
from collections.abc import Hashable, Sequence, Set

import torch
from torch import Tensor

_KEPT = 12
_MOST_EXAMPLES = 5


class ExampleBank:
    """In a step, a `share` of the labels get from one to five examples."""

    def __init__(self, share: float) -> None:
        self._share = share
        self._items: defaultdict[Hashable, deque[tuple[str, Tensor]]]
        self._items = defaultdict(lambda: deque(maxlen=_KEPT))

    def add(self, label: Hashable, text: str, likeness: Tensor) -> None:
        if self._share:
            self._items[label].append((text, likeness.detach().clone()))

    def prototypes(
        self, labels: Sequence[Hashable], batch: Set[str], like: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each label's mean example and their number. None comes from a text of the `batch`."""
        means, counts = like.new_zeros(len(labels), like.shape[1]), like.new_zeros(len(labels))
        for row, label in enumerate(labels):
            if random.random() < self._share:
                others = [vector for text, vector in self._items[label] if text not in batch]
                if count := min(len(others), random.randint(1, _MOST_EXAMPLES)):
                    means[row] = torch.stack(random.sample(others, count)).mean(0)
                    counts[row] = count
        return means, counts
