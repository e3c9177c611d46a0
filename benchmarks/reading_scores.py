"""Scores what `extract` finds in raw text against facts whose ends are spans of that text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from erica_plugins.document import Document, Relation
from erica_plugins.modeling.ratios import f1, ratio

Span = tuple[int, int]

NEAR_EIGHT_TENTHS = (0.7, 0.9)


class Reading(NamedTuple):
    """A relation of ours that counts as a data set's `label`, if its subject has `subject_type`."""

    label: str
    relation: str
    reversed: bool = False
    subject_type: str | None = None


class Fact(NamedTuple):
    """Each end lists its mentions. A triple with any one of `labels` states it."""

    subject: tuple[Span, ...]
    object: tuple[Span, ...]
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Case:
    """Only triples that have one of `readings` are judged. With `None`, each is its own label."""

    text: str
    facts: tuple[Fact, ...]
    readings: tuple[Reading, ...] | None = None
    unstated: tuple[Fact, ...] = ()
    kind: str = ""


class Claim(NamedTuple):
    """What one or more triples say, in a data set's terms. The ends index entities."""

    subject: int
    object: int
    label: str


@dataclass
class Tally:
    facts: int = 0
    found: int = 0
    both_ends: int = 0
    claims: int = 0
    right: int = 0
    unstated: int = 0
    asserted: int = 0
    near_eight_tenths: list[bool] = field(default_factory=list)
    errors: list[tuple[str, list[str]]] = field(default_factory=list)
    """Each text with a fault, and its faults."""

    @property
    def precision(self) -> float:
        return ratio(self.right, self.claims)

    @property
    def recall(self) -> float:
        return ratio(self.found, self.facts)

    @property
    def f1(self) -> float:
        return f1(self.precision, self.recall)

    @property
    def unstated_asserted(self) -> float:
        return ratio(self.asserted, self.unstated)


def matches(one: Span, other: Span) -> bool:
    """Whether two mentions share half of the longer one."""
    shared = min(one[1], other[1]) - max(one[0], other[0])
    return 2 * shared >= max(one[1] - one[0], other[1] - other[0])


def score(cases: Sequence[Case], documents: Sequence[Document], threshold: float = 0.0) -> Tally:
    """`documents` are what the extractor made of the cases' texts."""
    tally = Tally()
    for case, document in zip(cases, documents, strict=True):
        _add(tally, case, document, threshold)
    return tally


def _add(tally: Tally, case: Case, document: Document, threshold: float) -> None:
    claims: defaultdict[Claim, list[float]] = defaultdict(list)
    for triple in document.relations or ():
        if (sure := triple.score or 0.0) >= threshold:
            for claim in _claims(triple, document, case.readings):
                claims[claim].append(sure)
    ends = {end for fact in (*case.facts, *case.unstated) for end in (fact.subject, fact.object)}
    entities = {end: _entities_at(end, document) for end in ends}

    def stating(fact: Fact) -> set[Claim]:
        pairs = ((s, o) for s in entities[fact.subject] for o in entities[fact.object])
        return claims.keys() & {Claim(*pair, label) for pair in pairs for label in fact.labels}

    right = {claim for fact in case.facts for claim in stating(fact)}
    missed = [fact for fact in case.facts if not stating(fact)]
    asserted = [fact for fact in case.unstated if stating(fact)]
    without_ends = [f for f in missed if not (entities[f.subject] and entities[f.object])]
    tally.facts += len(case.facts)
    tally.found += len(case.facts) - len(missed)
    tally.both_ends += len(case.facts) - len(without_ends)
    tally.claims += len(claims)
    tally.right += len(right)
    tally.unstated += len(case.unstated)
    tally.asserted += len(asserted)
    low, high = NEAR_EIGHT_TENTHS
    tally.near_eight_tenths += [
        claim in right for claim, scores in claims.items() for s in scores if low <= s <= high
    ]
    names = [entity.name for entity in document.entities or ()]
    faults = [
        *(f"missed: {_said(f, case)}{' (an end too)' * (f in without_ends)}" for f in missed),
        *(f"unstated: {_said(fact, case)}" for fact in asserted),
        *(
            f"not listed: {names[c.subject]} | {c.label} | {names[c.object]} ({max(scores):.2f})"
            for c, scores in claims.items()
            if c not in right and not case.kind
        ),
    ]
    if faults:
        tally.errors.append((case.text, faults))


def _claims(
    triple: Relation, document: Document, readings: Iterable[Reading] | None
) -> Iterable[Claim]:
    if readings is None:
        readings = [Reading(triple.relation, triple.relation)]
    for reading in readings:
        pair = (triple.tail, triple.head) if reading.reversed else (triple.head, triple.tail)
        kind = (document.entities or ())[pair[0]].type
        if reading.relation == triple.relation and reading.subject_type in (None, kind):
            yield Claim(*pair, reading.label)


def _entities_at(spans: Sequence[Span], document: Document) -> list[int]:
    return [
        index
        for index, entity in enumerate(document.entities or ())
        if any(matches(mention, span) for mention in entity.mentions for span in spans)
    ]


def _said(fact: Fact, case: Case) -> str:
    subject, target = (case.text[slice(*end[0])] for end in (fact.subject, fact.object))
    return f"{subject} | {' or '.join(fact.labels)} | {target}"
