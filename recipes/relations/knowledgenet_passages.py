"""KnowledgeNet's rows, merged by passage, with each fact's arguments grouped into things."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from recipes.relations.knowledgenet_facts import PROPERTIES, pronoun_of
from recipes.relations.records import Json, overlap
from recipes.relations.typed_text import Span

_NEAR_WORDS = 3


@dataclass(eq=False)
class Thing:
    """`pronoun` is how the passage refers to it, such as "she"."""

    type: str
    qid: str | None
    pronoun: str | None = None
    names: set[Span] = field(default_factory=set)
    references: set[Span] = field(default_factory=set)


@dataclass
class Passage:
    """`start` is its offset in its document. A fact is a property, a subject and an object."""

    document: str
    start: int
    text: str
    properties: list[str]
    things: list[Thing]
    facts: list[tuple[str, Thing, Thing]]

    def name_of(self, thing: Thing) -> str:
        return self.text[slice(*min(thing.names))]


def passages_of(rows: Iterable[Json]) -> list[Passage]:
    merged = defaultdict(list)
    for row in rows:
        merged[row["passage"]].append(row)
    return sorted(map(_passage, merged.values()), key=lambda p: (p.document, p.start))


def _passage(rows: list[Json]) -> Passage:
    document, start = rows[0]["passage"].split(":")
    text = rows[0]["text"]
    listed = [(row["property"], fact) for row in rows for fact in row["facts"]]
    spans = {(end["start"], end["end"]) for _, fact in listed for end in fact.values()}
    # A relative pronoun repeats the name before it. The model's mentions never overlap.
    usable = {
        span
        for span in spans
        if pronoun_of(text[slice(*span)]) != "who"
        and not any(
            overlap(span, o) and (o[1] - o[0], o) > (span[1] - span[0], span) for o in spans
        )
    }
    things: dict[object, Thing] = {}
    facts = []
    for name, fact in listed:
        ends = fact["subject"], fact["object"]
        if all((end["start"], end["end"]) in usable for end in ends):
            subject = _thing(things, fact["subject"], PROPERTIES[name].subject_type)
            target = _thing(things, fact["object"], PROPERTIES[name].object_type)
            facts.append((name, subject, target))
    properties = [row["property"] for row in rows]
    passage = Passage(
        document, int(start), text, properties, [*dict.fromkeys(things.values())], facts
    )
    for thing in [thing for thing in passage.things if not thing.names]:
        _join_twin(passage, thing)
    passage.facts = [fact for fact in dict.fromkeys(passage.facts) if fact[1] is not fact[2]]
    return passage


def _thing(things: dict[object, Thing], argument: Json, kind: str) -> Thing:
    span = argument["start"], argument["end"]
    pronoun = pronoun_of(argument["text"])
    # "Polish" has Poland's id, and DocRED keeps the two apart.
    linked = argument["qid"] if kind in ("PER", "ORG", "") else None
    key = linked or pronoun or argument["text"]
    thing = things.get(span) or things.setdefault(key, Thing(kind, linked))
    things[span] = thing
    thing.type = thing.type or kind
    thing.pronoun = thing.pronoun or pronoun
    (thing.references if pronoun else thing.names).add(span)
    return thing


def _join_twin(passage: Passage, nameless: Thing) -> None:
    """The data repeats a fact for each mention, so a pronoun with a name's very facts is that."""

    def roles(thing: Thing) -> set[object]:
        return {tuple(None if x is thing else x for x in f) for f in passage.facts if thing in f}

    twins = [thing for thing in passage.things if thing.names and roles(thing) == roles(nameless)]
    if len(twins) != 1 or nameless.pronoun not in ("he", "she", "it"):
        return
    (twin,) = twins
    name = min(twin.names)[0]
    leads = [
        passage.text[start:name].lower().split() for start, _ in nameless.references if start < name
    ]
    # "He founded it with Aske" and "his wife Anne" each speak of two people.
    if any(lead[:1] == [nameless.pronoun] or len(lead) <= _NEAR_WORDS for lead in leads):
        return
    if nameless.qid and twin.qid:
        return
    twin.references |= nameless.references
    twin.pronoun = nameless.pronoun
    passage.things.remove(nameless)
    passage.facts = [fact for fact in passage.facts if nameless not in fact]
