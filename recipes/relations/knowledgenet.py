"""KnowledgeNet as records that label a few relations fully.

Many facts are said of a pronoun whose name is in another passage. That passage is put first where
the data has it. Otherwise a name from elsewhere in the data replaces the first pronoun.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, permutations

from recipes.relations.knowledgenet_facts import CHIEF_EXECUTIVE, PROPERTIES, stated
from recipes.relations.knowledgenet_passages import Passage, Thing, passages_of
from recipes.relations.records import SEED, Json, entity, triple
from recipes.relations.typed_text import Span

_THIRD_PERSON = ("he", "she", "it")
_OPENING = 50
"""A passage that starts before this offset follows nothing but its document's title."""
_POSSESSIVES = ("his", "her", "its")


def knowledgenet_records(rows: Iterable[Json]) -> Iterator[Json]:
    passages = passages_of(rows)
    names = _names_by_pronoun(passages)
    sexes = {name.split()[0]: pronoun for pronoun in ("he", "she") for name in names[pronoun]}
    chance = random.Random(SEED)
    for _, group in groupby(passages, key=lambda passage: passage.document):
        document = list(group)
        for index, original in enumerate(document):
            passage, is_extended = _copy(original), False
            for thing in passage.things:
                if thing.names or thing.pronoun not in _THIRD_PERSON:
                    continue
                if not is_extended and (found := _antecedent(thing, document[:index])):
                    _prepend(passage, thing, *found)
                    is_extended = True
                elif names[thing.pronoun]:
                    _give_name(passage, thing, chance.choice(names[thing.pronoun]))
            record = _record(passage, sexes)
            if is_extended:
                # The earlier passage's own facts are unknown.
                pairs = permutations(range(len(record["entities"])), 2)
                record["labelled"]["pairs"] = [list(pair) for pair in pairs]
            if record["relations"] or record["labelled"]["relations"]:
                yield record


def _copy(passage: Passage) -> Passage:
    things = {thing: replace(thing) for thing in passage.things}
    facts = [(name, things[subject], things[target]) for name, subject, target in passage.facts]
    return replace(passage, things=list(things.values()), facts=facts)


def _names_by_pronoun(passages: Sequence[Passage]) -> dict[str | None, list[str]]:
    pronouns = {thing.qid: thing.pronoun for p in passages for thing in p.things if thing.pronoun}
    names = defaultdict(list)
    for passage in passages:
        for thing in passage.things:
            if (
                thing.names
                and (name := passage.name_of(thing)).istitle()
                and 0 < name.count(" ") < 3
            ):
                pronoun = thing.pronoun or (pronouns.get(thing.qid) if thing.qid else None)
                names["it" if thing.type == "ORG" else pronoun].append(name)
    return names


def _antecedent(thing: Thing, earlier: Sequence[Passage]) -> tuple[str, set[Span]] | None:
    """The nearest passage that names it. With no id, "he" is whom the document opens with."""
    for passage in reversed(earlier):
        for other in (other for other in passage.things if other.names):
            opens = passage.start < _OPENING and min(other.names)[0] == 0
            is_subject = opens and thing.type == other.type == "PER" and not other.qid
            if other.qid == thing.qid if thing.qid else is_subject:
                return passage.text, other.names
    return None


def _prepend(passage: Passage, thing: Thing, text: str, names: set[Span]) -> None:
    _rewrite(passage, (0, 0), text + " ")
    thing.names = set(names)


def _give_name(passage: Passage, thing: Thing, name: str) -> None:
    start, end = min(thing.references)
    word, after = passage.text[start:end].lower(), passage.text[end:].split()
    is_object = word == "her" and (
        not after or after[0] in ("to", "in", "as", "a", "the", ".", ",")
    )
    thing.references = thing.references - {(start, end)}
    _rewrite(passage, (start, end), name + "'s" * (word in _POSSESSIVES and not is_object))
    thing.names = {(start, start + len(name))}


def _rewrite(passage: Passage, span: Span, text: str) -> None:
    start, end = span
    shift = len(text) - (end - start)
    passage.text = passage.text[:start] + text + passage.text[end:]
    for thing in passage.things:
        thing.names, thing.references = (
            {(s + shift, e + shift) if s >= end else (s, e) for s, e in spans}
            for spans in (thing.names, thing.references)
        )


def _record(passage: Passage, sexes: dict[str, str]) -> Json:
    named = [thing for thing in passage.things if thing.names]
    complete = set(passage.properties)
    true: set[tuple[int, int, str]] = set()
    unknown: set[tuple[int, int, str]] = set()
    for name, subject, target in passage.facts:
        if not (subject.names and target.names):
            complete.discard(name)
            continue
        pair = named.index(subject), named.index(target)
        before, words = passage.text[: min(target.names)[0]], passage.name_of(target)
        sex = target.pronoun or sexes.get(words.split()[0])
        true |= _cells(pair, stated(name, before, words, sex))
        unknown |= _cells(pair, PROPERTIES[name].counts_as)
        if name == "FOUNDED_BY":
            unknown |= _cells(pair, ["~P108", "~P463"])
    relations = {r.lstrip("~") for name in complete for r in PROPERTIES[name].counts_as}
    return {
        "id": f"{passage.document}:{passage.start}",
        "text": passage.text,
        "entities": [entity(passage.text, [*t.names], t.type, [*t.references]) for t in named],
        "relations": [triple(*cell) for cell in sorted(true)],
        "labelled": {
            "types": [],
            "relations": sorted(relations - {CHIEF_EXECUTIVE}),
            "except": [triple(*cell) for cell in sorted(unknown - true)],
            "grouping": False,
        },
    }


def _cells(pair: tuple[int, int], relations: Iterable[str]) -> set[tuple[int, int, str]]:
    head, tail = pair
    cells = ((tail, head, r[1:]) if r.startswith("~") else (head, tail, r) for r in relations)
    return {cell for cell in cells if cell[2] != CHIEF_EXECUTIVE}
