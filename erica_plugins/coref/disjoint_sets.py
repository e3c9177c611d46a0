"""Union-find. SciPy's has the same methods, and takes a third of a second to import."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


class DisjointSet(Generic[Item]):
    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._roots = {item: item for item in items}
        self._members = {item: [item] for item in self._roots}

    def __getitem__(self, item: Item) -> Item:
        """The member that stands for the item's set."""
        return self._roots[item]

    def add(self, item: Item) -> None:
        if item not in self._roots:
            self._roots[item], self._members[item] = item, [item]

    def connected(self, one: Item, other: Item) -> bool:
        return self[one] == self[other]

    def merge(self, one: Item, other: Item) -> None:
        if not self.connected(one, other):
            small, large = sorted((self[one], self[other]), key=lambda r: len(self._members[r]))
            moved = self._members.pop(small)
            self._members[large] += moved
            self._roots.update(dict.fromkeys(moved, large))

    def subsets(self) -> list[set[Item]]:
        return list(map(set, self._members.values()))
