"""What the names of a document's entity say of it, before it is compared with others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from erica_plugins.formats.aliases import Aliases
from erica_plugins.graph.database import digest
from erica_plugins.graph.dates import iso_date
from erica_plugins.graph.kinds import Kind, kind_of
from erica_plugins.text.names import Name, conflict, is_form_of, is_proper_name, parse_name
from erica_plugins.text.names.places import places_of, usual_place
from erica_plugins.text.names.vocabulary import KIND_WORDS, ORGANISATION_WORDS
from erica_plugins.text.phrases import DETERMINERS, PRONOUNS

_NAMED_KINDS = (Kind.PERSON, Kind.ORGANISATION, Kind.PLACE)
_OTHER = "misc"
_OUTVOTED = 3


class Stem(NamedTuple):
    """What all spellings of one name share."""

    kind: str
    letters: str


@dataclass(eq=False, slots=True)
class Spelling:
    """All the documents' entities that have the same names, type and knowledge base id."""

    names: Sequence[str]
    """The entity's own name comes first."""
    type: str | None
    kb_id: str | None
    is_country: bool
    """Whether a triple has it as someone's or something's country."""
    count: int
    kind: str = field(init=False)
    fullest: Name = field(init=False)
    anchor: str | None = field(init=False)
    """The id that the user or the knowledge base gives it."""
    value: str | None = field(init=False, default=None)
    country: str | None = field(init=False, default=None)
    """The letters of the country that it is the adjective of."""

    def __post_init__(self) -> None:
        self.anchor = self.kb_id
        self.set_kind(kind_of(self.type))
        if self.kind == Kind.DATE:
            self.value = max(filter(None, map(iso_date, self.names)), key=len, default=None)

    def set_kind(self, kind: str) -> None:
        self.kind = kind
        own, *others = self.parsed()
        # "Voss" may be the name of an entity that one mention calls "Ilsa Voss".
        forms = [name for name in others if kind != Kind.PLACE and is_form_of(own, name)]
        self.fullest = max([own, *forms], key=detail)

    def parsed(self) -> list[Name]:
        proper = [self.names[0], *filter(is_proper_name, self.names[1:])]
        return [parse_name(name, self.kind) for name in proper]

    def stem(self) -> Stem | None:
        """None if the name does not tell who or what is meant."""
        if self.kind == Kind.DATE:
            return Stem(self.kind, self.value) if self.value else None
        if self.kind == Kind.NUMBER:
            return Stem(self.kind, self.names[0].casefold())
        return Stem(self.kind, self.country) if self.country else stem_of(self.fullest, self.kind)


def detail(name: Name) -> tuple[int, bool, int, bool]:
    has_suffix = bool(name.generation or name.legal_form)
    return len(name.words), has_suffix, len(name.letters), not name.is_acronym


def stem_of(name: Name, kind: str) -> Stem | None:
    words = name.words
    if kind == Kind.PERSON:
        return Stem(kind, f"{words[0]} {words[-1]}") if len(words) > 1 else None
    is_word = len(words) == 1 and not name.is_acronym
    is_description = is_word and (words[0] in KIND_WORDS or words[0] in PRONOUNS)
    opening = name.spelling.partition(" ")[0].lower()
    is_description |= opening in DETERMINERS and not is_proper_name(name.spelling)
    if is_description and kind in (*_NAMED_KINDS, Kind.UNKNOWN):
        return None
    return Stem(kind, name.letters)


def settle_kinds(spellings: Sequence[Spelling]) -> None:
    """Gives a name that has no type, or seemingly a wrong one, the type that it has elsewhere."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for spelling in spellings:
        if spelling.kind in (Kind.UNKNOWN, _OTHER) and spelling.fullest.legal_form:
            spelling.set_kind(Kind.ORGANISATION)
        if spelling.kind not in (Kind.UNKNOWN, Kind.DATE, Kind.NUMBER):
            votes[spelling.fullest.letters][spelling.kind] += spelling.count
    for spelling in spellings:
        own = votes.get(spelling.fullest.letters)
        if own and (kind := _likely_kind(spelling, own)) != spelling.kind:
            spelling.set_kind(kind)


def _likely_kind(spelling: Spelling, votes: Counter[str]) -> str:
    name, usual = spelling.fullest, max(sorted(votes), key=votes.__getitem__)
    if spelling.kind == Kind.UNKNOWN:
        return usual if len(votes) == 1 else spelling.kind
    # One word is often the name of a town, a firm and a family. Firms also take people's names.
    if len(name.words) == 1 or name.gender or spelling.kind not in (*_NAMED_KINDS, _OTHER):
        return spelling.kind
    # A museum or a university is a place in one sentence and an organisation in the next.
    if Kind.ORGANISATION in votes and not ORGANISATION_WORDS.isdisjoint(name.words):
        return Kind.ORGANISATION
    is_outvoted = usual != Kind.PERSON and votes[usual] >= _OUTVOTED * votes[spelling.kind]
    return usual if is_outvoted else spelling.kind


def settle_countries(spellings: Sequence[Spelling]) -> None:
    """A citizenship that is "Greek" is Greece. Elsewhere the word may be a language or a people."""
    places = [spelling for spelling in spellings if spelling.kind == Kind.PLACE]
    known = {spelling.fullest.letters for spelling in places}
    for spelling in places:
        letters = spelling.fullest.letters
        nouns = [noun for noun in places_of(letters) if noun in known or usual_place(noun)]
        if spelling.is_country and len(nouns) == 1:
            spelling.country = nouns[0]


def apply_aliases(spellings: Iterable[Spelling], aliases: Sequence[Aliases]) -> dict[str, Aliases]:
    """Anchors the spellings that a row names, and returns the row of each such anchor."""
    index: defaultdict[str, list[tuple[str, Aliases]]] = defaultdict(list)
    for row in aliases:
        for name in row.names:
            for letters in {parse_name(name, kind).letters for kind in _NAMED_KINDS}:
                index[letters].append((name, row))
    matches = defaultdict(list)
    for spelling in spellings if aliases else ():
        if found := _row_of(spelling, index):
            matches[found].append(spelling)
    kb_ids = {row: {s.kb_id for s in own if s.kb_id} for row, own in matches.items()}
    claims = Counter(id_ for ids in kb_ids.values() for id_ in ids)
    anchors = {}
    for row, own in matches.items():
        free = [id_ for id_ in kb_ids[row] if claims[id_] == 1]
        anchor = free[0] if len(free) == 1 else "e" + digest(row.names[0], row.type)
        anchors[anchor] = row
        for spelling in own:
            spelling.anchor = anchor
    return anchors


def _row_of(spelling: Spelling, index: dict[str, list[tuple[str, Aliases]]]) -> Aliases | None:
    """By the very spelling, or else by another of the same name. Never by a passing "Voss"."""
    fuller = [name for name in spelling.parsed() if len(name.words) > 1]
    for name in (spelling.fullest, *fuller):
        rows = [
            (alias, row)
            for alias, row in index.get(name.letters, ())
            if (row.type is None or kind_of(row.type) == spelling.kind)
            and not conflict(name, parse_name(alias, spelling.kind))
        ]
        exact = [pair for pair in rows if pair[0].casefold() == name.spelling.casefold()]
        found = {row for _, row in exact or rows}
        if len(found := {row for row in found if row.type} or found) == 1:
            return found.pop()
    return None
