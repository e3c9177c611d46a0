"""Finds the locations that only follow from other facts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

COUNTRY, CAPITAL_OF, LOCATED_IN, HEADQUARTERS, BIRTHPLACE = "P17", "P1376", "P131", "P159", "P19"
# From the one that says least. Of two between the same ends, the earlier follows from the later.
WITHIN = (LOCATED_IN, "P276", "P30", COUNTRY, CAPITAL_OF)
# Born in a town, born in its country: each follows from itself, with a smaller place.
_AT = (HEADQUARTERS, BIRTHPLACE, "P20", "P551", "P740", "P937")
RELATIONS = (*WITHIN, *_AT)

# A real place lies in far fewer. Wrong facts could otherwise tie all places into one search.
_MOST_CONTAINERS = 200


class Location(NamedTuple):
    id: str
    head: str
    relation: str
    tail: str
    score: float


class Places:
    """What lies in what."""

    def __init__(self, locations: Iterable[Location]) -> None:
        self._from: defaultdict[str, dict[Location, None]] = defaultdict(dict)
        for location in sorted(locations):
            self._from[location.head][location] = None

    def around(self, places: Iterable[str], avoided: str | None = None) -> set[str]:
        """The places themselves, and those that they lie in."""
        queue = sorted(set(places))
        found = set(queue)
        for place in queue:
            for step in self._from.get(place, ()):
                if len(found) > _MOST_CONTAINERS:
                    return found
                if step.relation in WITHIN and step.tail not in found and step.tail != avoided:
                    found.add(step.tail)
                    queue.append(step.tail)
        return found

    def remove_implied(self) -> Iterator[Location]:
        """One at a time, so that each still follows from those that stay, even in a cycle."""
        locations = [location for own in self._from.values() for location in own]
        for location in sorted(locations, key=lambda f: (RELATIONS.index(f.relation), f.score, f)):
            if location.relation != CAPITAL_OF and self._follows(location):
                del self._from[location.head][location]
                yield location

    def _follows(self, fact: Location) -> bool:
        first_steps = (*WITHIN, HEADQUARTERS) if fact.relation in WITHIN else (fact.relation,)
        others = (other for other in self._from[fact.head] if other != fact)
        nearer = (other.tail for other in others if other.relation in first_steps)
        return fact.tail in self.around(nearer, avoided=fact.head)
