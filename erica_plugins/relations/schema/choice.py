"""Which of a schema's labels a model has classifiers for, and what a schema lets through."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from erica_plugins.document import Document, Entity, Relation
from erica_plugins.errors import InputError, located
from erica_plugins.formats.checks import LabelSet
from erica_plugins.formats.schema import Label, Schema, label_key
from erica_plugins.relations.pairs.nearby import with_mentioning_sentences

logger = logging.getLogger(__name__)

MAX_LISTED_TRIPLES = 2_000_000


@dataclass(frozen=True)
class Offer:
    """The types, or the relations, that a model was trained on."""

    known: Mapping[str, str]
    """Those with a classifier, each with its name."""
    own: Sequence[Label] = ()
    """Those that tuned the heads for named labels. They come before the known."""
    gives_known: bool = True
    """Whether a schema that lacks the key gets the known ones too."""


@dataclass(frozen=True)
class Split:
    known: Mapping[str, str]
    """From a classifier's label to the name in the output."""
    named: tuple[Label, ...]
    """Those that are scored by their text."""

    def names(self) -> list[str]:
        return [*self.known.values(), *(label.name for label in self.named)]


class Choice:
    """A schema, as it applies to one model."""

    def __init__(self, schema: Schema, types: Offer, relations: Offer) -> None:
        with located(schema.source):
            self.types = _split("entities", schema.entities, types)
            self.relations = _split("relations", schema.relations, relations)
            allowed = LabelSet(self.types.names(), "the schema's entities")
            self._ends = {
                label.name: [
                    _allowed_types(f"relations[{index}].{end}", getattr(label, end), allowed)
                    for end in ("head", "tail")
                ]
                for index, label in enumerate(schema.relations or ())
                if label.head or label.tail
            }
        self._display = {name: relations.known[key] for key, name in self.relations.known.items()}
        self._type_spellings = _spellings(self.types)
        shown = {label_key(text): name for name, text in self._display.items()}
        self._relation_spellings = shown | _spellings(self.relations)

    def has_named(self) -> bool:
        return bool(self.types.named or self.relations.named)

    def relation_names(self) -> dict[str, str]:
        """Each relation of the output, with the name to show for it."""
        return {label.name: label.wording or label.name for label in self.relations.named} | (
            self._display
        )

    def chosen(self, entities: Iterable[Entity]) -> tuple[Entity, ...]:
        """Those of a classifier's entities that the schema asks for."""
        known = self.types.known
        return tuple(replace(e, type=known[e.type or ""]) for e in entities if e.type in known)

    def classifier_type(self, name: str | None) -> str | None:
        """An entity's type as the classifiers spell it."""
        return next((key for key, own in self.types.known.items() if own == name), name)

    def renamed(self, triples: Iterable[Relation]) -> list[Relation]:
        """Those of a classifier's triples that the schema asks for."""
        known = self.relations.known
        return [replace(t, relation=known[t.relation]) for t in triples if t.relation in known]

    def fitting_ends(self, document: Document, labels: Sequence[Label]) -> list[list[list[bool]]]:
        """For the head and the tail: whether each entity may be that of each relation."""
        types = [entity.type for entity in document.entities or ()]
        rows = [
            {t: [self._fits(t, x.name, end) for x in labels] for t in {*types}} for end in (0, 1)
        ]
        return [[of_type[kind] for kind in types] for of_type in rows]

    def fitting(self, document: Document, triples: Iterable[Relation]) -> list[Relation]:
        """Those whose head and tail have allowed types."""
        types = [entity.type for entity in document.entities or ()]
        return [
            t
            for t in triples
            if self._fits(types[t.head], t.relation, 0) and self._fits(types[t.tail], t.relation, 1)
        ]

    def _fits(self, kind: str | None, relation: str, end: int) -> bool:
        """An entity with no type fits anywhere."""
        allowed = self._ends[relation][end] if relation in self._ends else None
        return not allowed or not kind or label_key(kind) in allowed

    def unscored(self, document: Document, scored: Iterable[Relation]) -> list[Relation]:
        """Every other triple of the document's entities, with a score of 0."""
        count, names = len(document.entities or ()), self.relations.names()
        if (total := count * (count - 1) * len(names)) > MAX_LISTED_TRIPLES:
            raise InputError(
                f"entities: a threshold of 0 would list {total:,} triples, "
                f"and the limit is {MAX_LISTED_TRIPLES:,}"
            )
        done = {(triple.head, triple.tail, triple.relation) for triple in scored}
        others = [
            Relation(*pair, name, score=0.0)
            for pair in permutations(range(count), 2)
            for name in names
            if (*pair, name) not in done
        ]
        return with_mentioning_sentences(document, others)

    def as_gold(self, document: Document) -> Document:
        """Labels as the schema spells them, less the relations that it does not ask for."""
        types, relations = self._type_spellings, self._relation_spellings
        entities = (
            replace(entity, type=types.get(label_key(entity.type or ""), entity.type))
            for entity in document.entities or ()
        )
        triples = (
            replace(triple, relation=name)
            for triple in document.relations or ()
            if (name := relations.get(label_key(triple.relation)))
        )
        labelled = document.labelled
        if labelled and labelled.relations:
            complete = (relations.get(label_key(key), key) for key in labelled.relations)
            labelled = replace(labelled, relations=frozenset(complete))
        return replace(
            document, entities=tuple(entities), relations=tuple(triples), labelled=labelled
        )


def _split(key: str, labels: Sequence[Label] | None, offer: Offer) -> Split:
    own = {label_key(label.name): label for label in offer.own}
    if labels is None:
        others = (k for k in offer.known if offer.gives_known and label_key(k) not in own)
        return Split({label: label for label in others}, tuple(offer.own))
    spellings = {label_key(text): k for k, name in offer.known.items() for text in (name, k)}
    known, named = dict[str, str](), []
    for index, label in enumerate(labels):
        if trained := own.get(label_key(label.name)):
            named.append(replace(label, wording=trained.wording))
        elif (found := spellings.get(label_key(label.name))) is None:
            named.append(label)
        elif known.setdefault(found, label.name) != label.name:
            raise InputError(f"{key}[{index}].name: {label.name!r} is the same as {known[found]!r}")
        elif label.examples:
            logger.warning(
                "%s[%d]: %r has a trained classifier, so its examples are not read; "
                "another name would use them",
                *(key, index, label.name),
            )
    return Split(known, tuple(named))


def _allowed_types(field: str, types: Sequence[str] | None, allowed: LabelSet) -> set[str]:
    return {label_key(allowed.spelling(field, name)) for name in types or ()}


def _spellings(split: Split) -> dict[str, str]:
    def ways() -> Iterator[tuple[str, str]]:
        yield from split.known.items()
        yield from ((name, name) for name in split.names())

    return {label_key(text): name for text, name in ways()}
