"""Later mentions of an entity, each against the entities that a resolver might take it for.

A repeated name needs no labels and no resolver, and it stands where a pronoun could.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from more_itertools import take

from erica_plugins.document import Document, Entity, Mention, Span
from erica_plugins.rewards.examples import Example, is_pronoun, is_unresolved, words_of
from erica_plugins.rewards.slots import Slot, Slots, slots_of, with_possessions
from erica_plugins.text.names import group_mentions, is_proper_name
from erica_plugins.text.openie.triples import OpenTriple
from erica_plugins.text.phrases import DETERMINERS

_RIVALS = 3


class Contest(NamedTuple):
    true: Example
    rivals: list[Example]
    """The same triple with each of the entities last talked about, the latest first."""


def contests(document: Document, triples: Sequence[OpenTriple]) -> Iterator[Contest]:
    """One for each slot whose entity is in an earlier sentence too."""
    slots = [slot for triple in with_possessions(triples) for slot in slots_of(triple)]
    slots.sort(key=lambda slot: slot.span)
    entities = _entities(document, slots)
    index = Slots(replace(document, entities=entities), triples)
    owners = {Span(*m): number for number, entity in enumerate(entities) for m in entity.mentions}
    latest: dict[int, None] = {}
    for slot in slots:
        owner = owners[slot.span]
        true = index.example(slot, owner)._replace(label=True)
        if _has_context(true) and not is_unresolved(true):
            ends = owner, owners[slot.opposite().span]
            others = (index.example(slot, n) for n in reversed(latest) if n not in ends)
            rivals = take(_RIVALS, filter(_has_context, others))
            yield Contest(true, [rival._replace(label=False) for rival in rivals])
        # A date or an attribute would be too easy to rule out.
        is_topic = slot.side == "subject" or len(entities[owner].mentions) > 1
        if is_topic and not is_pronoun(slot.text):
            latest.pop(owner, None)
            latest[owner] = None


def _has_context(example: Example) -> bool:
    return bool(example.subject_context or example.object_context)


def _entities(document: Document, slots: list[Slot]) -> tuple[Entity, ...]:
    """The forms of one name are an entity, and so are equal words after a determiner."""
    texts = {Mention(*slot.span): slot.text for slot in slots}
    names, alike = [], defaultdict(list)
    for mention, text in texts.items():
        if is_proper_name(text):
            names.append(mention)
        else:
            alike[tuple(w for w in words_of(text) if w not in DETERMINERS) or text].append(mention)
    groups = [[names[index] for index in group] for group in group_mentions(document, names)]
    return tuple(Entity(texts[group[0]], tuple(group)) for group in (*groups, *alike.values()))
