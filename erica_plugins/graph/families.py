"""Joins the names that stand for one another: "Dalmark" and "Dalmark Freight", "UK" and "Britain".

A family is all that goes by one name. It may still hold namesakes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from erica_plugins.graph.kinds import Kind
from erica_plugins.graph.spellings import Spelling, Stem, detail, stem_of
from erica_plugins.text.names import Name, compatible, is_form_of
from erica_plugins.text.names.places import places_of, usual_place
from erica_plugins.text.names.vocabulary import LITTLE_WORDS

# Initials of two letters fit too many names, unless a document spells them out.
_SHORTEST_ACRONYM = 3
_LONGEST_INITIALS = 4
_LONGEST_NAME = 12


class Families:
    def __init__(
        self, spellings: Sequence[Spelling], related: Iterable[tuple[Spelling, Spelling]]
    ) -> None:
        """`related` are the ends of sure triples, which shows that they are two things."""
        from scipy.cluster.hierarchy import DisjointSet

        self._spellings: defaultdict[Stem, list[Spelling]] = defaultdict(list)
        for spelling in spellings:
            if stem := spelling.stem():
                self._spellings[stem].append(spelling)
        self._names = {
            stem: max(own, key=lambda s: (not s.country, detail(s.fullest))).fullest
            for stem, own in self._spellings.items()
            if stem.kind not in (Kind.DATE, Kind.NUMBER)
        }
        self._related = {frozenset((first.stem(), second.stem())) for first, second in related}
        self._sets = DisjointSet(self._spellings)
        self._longer, self._stated = self._index_longer(), self._index_stated()
        # The longer names first, so that "Dalmark" finds one firm and not two spellings of it.
        for stem in sorted(self._names, key=lambda stem: (-len(self._names[stem].words), stem)):
            self._join(stem)
        heads = {self._sets[s]: s for s in sorted(self._sets, key=self._rank, reverse=True)}
        self._heads = {stem: heads[self._sets[stem]] for stem in self._spellings}

    def head(self, spelling: Spelling) -> Stem | None:
        """The stem that names its family: the one most likely to be there in any run."""
        stem = spelling.stem()
        return stem and self._heads[stem]

    def _join(self, stem: Stem) -> None:
        if any(spelling.anchor for spelling in self._spellings[stem]):
            return
        name, stated = self._names[stem], self._stated.get(stem, [])
        if stem.kind == Kind.PLACE and (usual := usual_place(stem.letters)):
            # "New York" is the start of the city's name, and all of the state's.
            if not (places_of(stem.letters) or usual.startswith(stem.letters)):
                self._sets.add(place := Stem(stem.kind, usual))
                self._sets.merge(stem, place)
            return
        rivals = stated if stated and name.is_acronym else [*stated, *self._fuller(stem)]
        if len({self._sets[rival] for rival in rivals}) != 1:
            return
        if any(self._are_related(stem, rival) for rival in rivals):
            return
        if stated or any(self._is_short_for(stem, rival) for rival in rivals):
            self._sets.merge(stem, rivals[0])

    def _are_related(self, first: Stem, second: Stem) -> bool:
        return frozenset((first, second)) in self._related

    def _fuller(self, stem: Stem) -> Iterator[Stem]:
        """Every name that it could be short for."""
        yield from self._longer.get(stem, ())
        if stem.kind == Kind.UNKNOWN:
            yield from self._longer.get(Stem(Kind.ORGANISATION, stem.letters), ())

    def _is_short_for(self, stem: Stem, longer: Stem) -> bool:
        short, full = self._names[stem], self._names[longer]
        if full.may_be_a_person or not is_form_of(short, full):
            return False
        if short.words != full.words[: len(short.words)]:
            return len(short.letters) >= _SHORTEST_ACRONYM
        if _is_initials(short):
            return False
        # There is more than one "Ministry of Trade", and "Bank" is not "Bank of Orvale".
        return full.words[len(short.words)] not in LITTLE_WORDS

    def _index_longer(self) -> dict[Stem, list[Stem]]:
        index = defaultdict(list)
        for stem, name in self._names.items():
            if stem.kind == Kind.PERSON or len(name.words) > _LONGEST_NAME:
                continue
            cuts = range(1, len(name.words))
            parts = []
            if stem.kind in (Kind.ORGANISATION, Kind.UNKNOWN):
                parts = ["".join(name.words[:cut]) for cut in cuts]
            elif stem.kind == Kind.PLACE:
                parts = ["".join(name.words[cut:]) for cut in cuts if name.words[cut - 1] == "of"]
            for letters in {*parts, *(a for a in name.acronyms if self._is_acronym(stem.kind, a))}:
                index[Stem(stem.kind, letters)].append(stem)
        return index

    def _is_acronym(self, kind: str, letters: str) -> bool:
        name = self._names.get(Stem(kind, letters))
        return name is not None and name.is_acronym

    def _index_stated(self) -> dict[Stem, list[Stem]]:
        """For a name, those of the entities that documents also call by it."""
        counts: Counter[tuple[Stem, Stem]] = Counter()
        for stem in self._names:
            for spelling in self._spellings[stem]:
                for other in {stem_of(name, stem.kind) for name in spelling.parsed()} - {stem}:
                    if other in self._names and not spelling.country:
                        counts[other, stem] += spelling.count
        sizes = {stem: sum(s.count for s in own) for stem, own in self._spellings.items()}
        index = defaultdict(list)
        for (other, stem), count in counts.items():
            first, second = self._names[other], self._names[stem]
            # One document's slip must not join two names that many documents keep apart.
            is_alias = set(first.words).isdisjoint(second.words) and 2 * count >= sizes[other]
            is_adjective = second.letters in places_of(first.letters)
            is_parent = _is_initials(first) and first.letters in second.words
            if (is_alias or compatible(first, second)) and not (is_adjective or is_parent):
                index[other].append(stem)
        return index

    def _rank(self, stem: Stem) -> tuple[bool, bool, int, Stem]:
        name = self._names.get(stem)
        if name is None or (stem.kind == Kind.PLACE and usual_place(stem.letters) == stem.letters):
            return False, False, 0, stem
        is_short = name.is_acronym if stem.kind == Kind.PLACE else len(name.words) == 1
        return True, is_short, len(stem.letters), stem


def _is_initials(name: Name) -> bool:
    """These are a whole name already, so a longer one that starts with them is a branch."""
    return name.is_acronym and len(name.letters) <= _LONGEST_INITIALS
