"""Groups the names of one document."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from erica_plugins.document import Document, Span
from erica_plugins.text.names.comparing import clash, conflict, is_form_of
from erica_plugins.text.names.parsing import Name, parse_name
from erica_plugins.text.names.places import places_of, usual_place
from erica_plugins.text.names.statements import stated_aliases
from erica_plugins.text.spelling import spelling

Preference = Callable[[list[tuple[int, int]]], Sequence[float]]
"""Scores pairs of indexes: a name, and one that it can be a form of. Below 0 means "not one"."""

# A name is compared with this many to each side that share a word, so that time stays linear.
_MOST_RIVALS = 24
# In sentences: how long a reader keeps a full name in mind.
_MEMORY = 20


def group_mentions(
    document: Document,
    mentions: Sequence[Span],
    types: Sequence[str | None] | None = None,
    prefer: Preference | None = None,
) -> list[list[int]]:
    """`group_names` for mentions that are names, with what the text says of them."""
    names = [
        parse_name(spelling(document, mention), kind)
        for mention, kind in zip(mentions, types or [None] * len(mentions), strict=True)
    ]
    sentences = [document.sentence_index(mention) for mention in mentions]
    return group_names(names, stated_aliases(document, mentions, names), prefer, sentences)


def group_names(
    names: Sequence[Name],
    aliases: Iterable[tuple[int, int]] = (),
    prefer: Preference | None = None,
    sentences: Sequence[int] | None = None,
) -> list[list[int]]:
    """The indexes of the names of each thing, in order. `names` are in the text's order.

    Each name joins at most one fuller name, so a short form never bridges two. One that fits
    several goes to the one that was just named, or that `prefer` scores highest, or to none.
    `aliases` are pairs that are known to be one, and `sentences` is where each name stands.
    """
    groups = _Groups(names, sentences or [0] * len(names))
    for first, second in aliases:
        groups.merge(names[first], names[second])
    candidates = _candidates(list(groups.uses))
    pairs = [(short, full) for short, fuller in candidates.items() for full in fuller]
    indexes = [(groups.uses[short][0], groups.uses[full][0]) for short, full in pairs]
    scores = dict(zip(pairs, prefer(indexes), strict=True)) if prefer and pairs else {}
    for short in sorted(candidates, key=_fullness, reverse=True):
        groups.attach(short, {full: scores.get((short, full), 0.0) for full in candidates[short]})
    return groups.indexes()


def _fullness(name: Name) -> tuple[bool, int, int, int]:
    extras = (name.gender, name.generation, name.legal_form, name.titles, name.type)
    is_adjective = len(name.words) == 1 and bool(places_of(name.letters))
    return not is_adjective, len(name.words), len(name.letters), sum(map(bool, extras))


def _candidates(names: list[Name]) -> dict[Name, list[Name]]:
    """For each name, those that it can be a form of. Of two such for each other, one is fuller."""
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for index, name in enumerate(names):
        for key in {*name.words, *name.acronyms, usual_place(name.letters) or name.letters}:
            holders[key].append(index)

    def fuller(index: int, short: Name) -> Iterable[Name]:
        keys = {short.words[0], short.words[-1], usual_place(short.letters) or short.letters}
        near = set()
        for key in keys | places_of(short.letters):
            middle = bisect_left(row := holders.get(key, []), index)
            near.update(row[max(0, middle - _MOST_RIVALS) : middle + _MOST_RIVALS])
        for other in sorted(near - {index}):
            full = names[other]
            # A text that names "Peter Lunde" and then "Peter Lunde Jr." has come to his son.
            is_a_son = full.generation and not short.generation and index < other
            if is_form_of(short, full) and not (is_a_son and len(short.words) > 1):
                is_lesser = (_fullness(short), other) < (_fullness(full), index)
                if is_lesser or not is_form_of(full, short):
                    yield full

    return {name: list(fuller(index, name)) for index, name in enumerate(names)}


class _Groups:
    def __init__(self, names: Sequence[Name], sentences: Sequence[int]) -> None:
        self._names, self._sentences = names, sentences
        self.uses: dict[Name, list[int]] = {}
        for index, name in enumerate(names):
            self.uses.setdefault(name, []).append(index)
        self._places = {name: sorted(sentences[i] for i in row) for name, row in self.uses.items()}
        self._members = {name: [name] for name in self.uses}
        self._family = {name: name for name in self.uses}
        """The fullest name that each is a form of. Only aliases join two families."""
        self._strays: dict[int, Name] = {}
        """The uses of an ambiguous name that have gone to a fuller one."""
        self._guests: defaultdict[Name, set[Name]] = defaultdict(set)
        """Those ambiguous names, by family."""

    def merge(self, first: Name, second: Name) -> None:
        smaller, larger = sorted((self._members[first], self._members[second]), key=len)
        if smaller is not larger:
            larger += smaller
            self._members.update(dict.fromkeys(smaller, larger))

    def attach(self, short: Name, scores: dict[Name, float]) -> None:
        own = self._members[short]
        if any(self._members[full] is own for full in scores):
            return
        fitting = [
            full
            for full, score in scores.items()
            if score >= 0 and self._is_in_reach(short, full) and self._fits(short, full)
        ]
        if only := self._best(fitting, dict.fromkeys(fitting, 0.0)):
            self.merge(short, only)
            self._family[short] = self._family[only]
        elif len(own) == 1:
            for use in self.uses[short]:
                recent = [full for full in fitting if self._was_just_named(full, use)]
                if chosen := self._best(recent or fitting, scores):
                    self._strays[use] = chosen
                    self._guests[self._family[chosen]].add(short)

    def indexes(self) -> list[list[int]]:
        groups: dict[Name, list[int]] = {}
        for index, name in enumerate(self._names):
            groups.setdefault(self._members[self._strays.get(index, name)][0], []).append(index)
        return list(groups.values())

    def _best(self, names: list[Name], scores: dict[Name, float]) -> Name | None:
        """The one with the highest score, unless another group's is as high."""
        best = max(names, key=scores.__getitem__, default=None)
        is_tied = best is not None and any(
            scores[name] == scores[best] and self._members[name] is not self._members[best]
            for name in names
        )
        return None if is_tied else best

    def _fits(self, short: Name, full: Name) -> bool:
        own, others = (self._members[name][:_MOST_RIVALS] for name in (short, full))
        family = (name for name in others if self._family[name] == self._family[full])
        return not (
            any(conflict(short, name) for name in (*family, *self._guests[self._family[full]]))
            or any(clash(name, other) for name in own for other in others)
        )

    def _is_in_reach(self, short: Name, full: Name) -> bool:
        """One shared word joins no names that are pages apart."""
        if len(short.words) > 1 or short.words[0] not in full.words or len(full.words) == 1:
            return True
        fewer, more = sorted((self._places[short], self._places[full]), key=len)
        return any(
            bisect_left(more, place - _MEMORY) < bisect_left(more, place + _MEMORY + 1)
            for place in fewer
        )

    def _was_just_named(self, full: Name, use: int) -> bool:
        earlier = bisect_left(self.uses[full], use)
        return earlier > 0 and (
            self._sentences[use] - self._sentences[self.uses[full][earlier - 1]] <= _MEMORY
        )
