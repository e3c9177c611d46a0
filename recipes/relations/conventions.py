"""DocRED's habits, counted in its training files, for the sets that have other habits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from recipes.relations.records import Json, spans_of

_LEAST_NAME_COUNT = 3
_LEAST_PAIR_COUNT = 10
_USUAL = 0.7
_ALMOST_ALWAYS = 0.9
_ARGUABLE = 0.02


class Neighbour(NamedTuple):
    """Another relation between the same two entities."""

    relation: str
    reversed: bool


class Conventions:
    def __init__(self, named: Iterable[Json], related: Iterable[Json]) -> None:
        """Names are counted in `named`, and relations in `related`, whose labels are complete."""
        self._types: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._roles: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._together: defaultdict[str, Counter[Neighbour]] = defaultdict(Counter)
        for record in named:
            for entity in record["entities"]:
                for start, end in spans_of(entity["mentions"]):
                    self._types[record["text"][start:end]][entity["type"]] += 1
        for record in related:
            self._count_relations(record)

    def type_of_name(self, name: str) -> str | None:
        """Its usual type: "Danish" is a place, and "Republican" an organisation."""
        return _commonest(self._types.get(name), _USUAL, _LEAST_NAME_COUNT)

    def type_of_role(self, relation: str, role: str) -> str | None:
        """The type that a relation's "head" or "tail" almost always has."""
        return _commonest(self._roles.get((relation, role)), _ALMOST_ALWAYS, _LEAST_PAIR_COUNT)

    def implied(self, relation: str) -> list[Neighbour]:
        if self._total(relation) < _LEAST_PAIR_COUNT:
            return []
        return self._neighbours(relation, _ALMOST_ALWAYS)

    def arguable(self, relation: str) -> list[Neighbour]:
        return self._neighbours(relation, _ARGUABLE)

    def _total(self, relation: str) -> int:
        return self._together[relation][Neighbour(relation, False)]

    def _neighbours(self, relation: str, share: float) -> list[Neighbour]:
        counts, least = self._together[relation], share * self._total(relation)
        # A label that is far commoner the other way round is a slip, which must not hide direction.
        return sorted(
            other
            for other, count in counts.items()
            if count >= max(least, counts[Neighbour(other.relation, not other.reversed)] / 2)
        )

    def _count_relations(self, record: Json) -> None:
        of_pair = defaultdict(set)
        for fact in record["relations"]:
            of_pair[fact["head"], fact["tail"]].add(Neighbour(fact["relation"], False))
            of_pair[fact["tail"], fact["head"]].add(Neighbour(fact["relation"], True))
        for fact in record["relations"]:
            self._together[fact["relation"]].update(of_pair[fact["head"], fact["tail"]])
            for role in ("head", "tail"):
                self._roles[fact["relation"], role][record["entities"][fact[role]]["type"]] += 1


class Capitals:
    """How each word is most often written inside a sentence."""

    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        counts = Counter(word for sentence in sentences for word in sentence[1:])
        self._usual = {word.lower(): word for word, _ in reversed(counts.most_common())}

    def usual(self, word: str) -> str:
        """A word that was never seen is most often a name."""
        return self._usual.get(word.lower(), word.capitalize())


def _commonest(counts: Counter[str] | None, share: float, least: int) -> str | None:
    if not counts or counts.total() < least:
        return None
    ((kind, count),) = counts.most_common(1)
    return kind if count >= share * counts.total() else None
