"""Parts the entities that share a name, by what cannot hold for one and the same."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from erica_plugins.graph.kinds import UNTELLING, Kind
from erica_plugins.graph.locations import BIRTHPLACE, COUNTRY, HEADQUARTERS, LOCATED_IN, Places
from erica_plugins.graph.spellings import Spelling, detail
from erica_plugins.text.names import Name, conflict

_BIRTH, _DEATH, _INCEPTION = "P569", "P570", "P571"
_YEAR, _MONTH, _DAY = 4, 7, 10
# A member that says nothing joins a namesake that is this many times as common as all others.
_DOMINANT = 4
_MOST_FORMS = 50


class Member(NamedTuple):
    """An entity of one document. The other ends of its sure facts are families."""

    document: str
    number: int
    spelling: Spelling
    tails: Mapping[str, Sequence[str]]
    """By relation."""
    ties: frozenset[tuple[str, bool, str]]
    """Its facts with people, firms and things, which few namesakes would share."""


Marks = list[Collection[str]]
"""For each member. Two members conflict if both have marks, and no chain of shared ones."""


class Namesakes:
    def __init__(self, places: Places, countries: set[str], dates: Mapping[str, str]) -> None:
        self._places, self._countries, self._dates = places, countries, dates
        days = [
            partial(self._date, relation, length)
            for relation in (_BIRTH, _DEATH)
            for length in (_YEAR, _MONTH, _DAY)
        ]
        self._clues: dict[str, list[Callable[[Member], Collection[str]]]] = {
            Kind.PERSON: [*days, partial(self._regions, BIRTHPLACE)],
            Kind.PLACE: [self._country, partial(self._regions, LOCATED_IN)],
            Kind.ORGANISATION: [self._origin],
        }

    def part(self, family: Sequence[Member]) -> Iterator[tuple[tuple[str, ...], Sequence[Member]]]:
        """Each entity's members, after the marks that set it apart. The main one has none."""
        clues = self._clues.get(family[0].spelling.kind, [])
        tests: list[Callable[[Sequence[Member]], Marks]] = [_anchors, _forms]
        tests += [partial(lambda clue, members: list(map(clue, members)), clue) for clue in clues]
        groups: dict[tuple[str, ...], Sequence[Member]] = {(): family}
        for test in tests if len(family) > 1 else ():
            groups = {
                (*path, *mark): members
                for path, group in groups.items()
                for mark, members in _split(group, test(group)).items()
            }
        return iter(groups.items())

    def _date(self, relation: str, length: int, member: Member) -> set[str]:
        values = (self._dates.get(tail, "") for tail in member.tails.get(relation, ()))
        return {relation + value[:length] for value in values if len(value) >= length}

    def _regions(self, relation: str, member: Member) -> set[str]:
        return self._places.around(member.tails.get(relation, ())) - self._countries

    def _country(self, member: Member) -> set[str]:
        return self._places.around(member.tails.get(COUNTRY, ()))

    def _origin(self, member: Member) -> set[str]:
        """Firms move and are founded anew, so both the year and the seat must differ."""
        years, seats = self._date(_INCEPTION, _YEAR, member), self._regions(HEADQUARTERS, member)
        return years | seats if years and seats else set()


def _anchors(members: Sequence[Member]) -> Marks:
    return [[m.spelling.anchor] if m.spelling.anchor else [] for m in members]


def _forms(members: Sequence[Member]) -> Marks:
    """Peter K. Lunde is not Peter J. Lunde, and Peter Lunde may be either."""
    forms: defaultdict[object, list[list[Name]]] = defaultdict(list)
    marks: dict[Name, list[str]] = {}
    names = {m.spelling.fullest: m.spelling for m in members if m.spelling.kind not in UNTELLING}
    for name in sorted(names, key=lambda name: (detail(name), name.key), reverse=True):
        known = forms[names[name].stem()]
        fitting = [form for form in known if not any(conflict(name, other) for other in form)]
        if not fitting and len(known) < _MOST_FORMS:
            known.append([])
            fitting = known[-1:]
        if len(fitting) == 1:
            fitting[0].append(name)
            marks[name] = [fitting[0][0].key]
    # A name with one form only, such as an acronym beside the full name, contradicts nothing.
    return [
        marks.get(m.spelling.fullest, []) if len(forms[m.spelling.stem()]) > 1 else []
        for m in members
    ]


def _split(members: Sequence[Member], marks: Marks) -> dict[tuple[str, ...], Sequence[Member]]:
    from scipy.cluster.hierarchy import DisjointSet

    if sum(map(bool, marks)) < 2:
        return {(): members}
    sets = DisjointSet(sorted({mark for own in marks for mark in own}))
    for own in marks:
        for mark in own:
            sets.merge(mark, min(own))
    if sets.n_subsets == 1:
        return {(): members}
    labels = {
        mark: least for subset in sets.subsets() for least in [min(subset)] for mark in subset
    }
    groups: defaultdict[str | None, list[Member]] = defaultdict(list)
    tied = defaultdict(set)
    for member, own in zip(members, marks, strict=True):
        if own:
            groups[labels[min(own)]].append(member)
            for tie in member.ties:
                tied[tie].add(labels[min(own)])
    sizes = sorted((len(group), label) for label, group in groups.items())
    most, largest = sizes.pop()
    main = largest if most >= _DOMINANT * sum(size for size, _ in sizes) else None
    for member, own in zip(members, marks, strict=True):
        if not own:
            sharing = {label for tie in member.ties for label in tied.get(tie, ())}
            groups[sharing.pop() if len(sharing) == 1 else main].append(member)
    return {() if label == main else (str(label),): group for label, group in groups.items()}
