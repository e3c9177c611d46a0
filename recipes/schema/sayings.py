"""Short made-up texts that state a relation in the very words of its label, in either direction.

There are too many such labels to learn one by one, so the heads must compare words and read order.
"""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from recipes.relations.records import SEED, Json, entity, triple
from recipes.schema.catalogue import columns, items, relation_entry, sections

_PREPOSITION = r"(by|of|at|in|to|for|with|on|from|after|as|into|against|under)"
_OTHERS_LABELLED = 10
_VERBS = Path(__file__).with_name("verbs.txt")
# P and Q read from the first of their two slots to the second.
_FRAMES = (
    ("{a} {P} {b}.", "aPb"),
    ("{a} {P} {b}.", "aPb"),
    ("{a} {P} {b} and {c}.", "aPb aPc"),
    ("{a} {P} {b}, {c} said on Monday.", "aPb"),
    ("According to {c}, {a} now {P} {b}.", "aPb"),
    ("{a}, which {P} {b}, is larger than {c}.", "aPb"),
    ("{b}, which {a} {P}, was in the news again.", "aPb"),
    ("Unlike {c}, {a} also {P} {b}.", "aPb"),
    ("{c} says that {a} {P} {b}, but not {d}.", "aPb"),
    ("{a} {P} {b}, which {Q} {c}.", "aPb bQc"),
    ("{a} {P} {b} and {Q} {c}.", "aPb aQc"),
    ("{a}, which {Q} {c}, {P} {b}.", "aPb aQc"),
    ("{a} {P} {b}, while {c} {Q} {d}.", "aPb cQd"),
    ("{a} {P} {b}. {c} {Q} {d}.", "aPb cQd"),
    ("{c} {Q} {a}. {a} {P} {b}.", "aPb cQa"),
    ("It is not true that {a} {P} {b}.", ""),
)
# N is a noun for what the second is to the first.
_NOUN_FRAMES = (
    ("The {N} of {a} is {b}.", "aPb"),
    ("{a}'s {N}, {b}, is older than {c}.", "aPb"),
    ("{b}, the {N} of {a}, was seen with {c}.", "aPb"),
    ("{c} wrote about {a} and its {N}, {b}.", "aPb"),
    ("{b} is {a}'s {N}.", "aPb"),
)


class Saying(NamedTuple):
    label: str
    words: str
    is_noun: bool
    is_reversed: bool


def verb_labels() -> list[Json]:
    entries = []
    for line in sections(_VERBS)[""]:
        verbs, doers = map(items, columns(line))
        present, past, done = zip(*map(_forms, verbs), strict=True)
        names = [*present, *past, *(f"{doer} of" for doer in doers)]
        opposites = [*(f"{form} by" for form in done), f"is {done[0]} by", *doers]
        entries.append(relation_entry(f"verbs/{present[0]}", names, opposites, ""))
    return entries


def _forms(verb: str) -> list[str]:
    """The third person, the past and the participle."""
    phrase, *irregular = verb.split("/")
    base, space, rest = phrase.partition(" ")
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", base)
    present = stem + ("es" if re.search(r"(s|x|sh|ch|o)$", stem) else "s")
    doubles = re.fullmatch(r"[^aeiou]*[aeiou][bgmnpt]|kidnap|control|cancel|expel|emit|fuel", base)
    past = stem.removesuffix("e") + (base[-1] if doubles else "") + "ed"
    return [form + space + rest for form in (present, *(irregular or (past, past)))]


def sayings(entry: Json) -> Iterator[Saying]:
    """A label's wordings as they would stand in a sentence. Doubtful ones are left out."""
    for name in (*entry["names"], *entry["reversed"]):
        first, *_ = words = name.split()
        if not re.fullmatch(r"[a-z -]+", name) or len(words) > 5:
            continue
        ends_open = re.fullmatch(_PREPOSITION, words[-1])
        is_past = first.endswith("ed") or first in ("made", "built", "born", "written", "won")
        is_present = first in ("is", "was", "has") or re.fullmatch(r".*[^sui]s", first)
        is_verb = entry["id"].startswith("verbs/") and name in entry["names"] and words[-1] != "of"
        if is_verb or is_present or (is_past and len(words) == 1):
            said, is_noun = name, False
        elif ends_open:
            said, is_noun = f"is {'the ' * (words[-1] == 'of' and not is_past)}{name}", False
        else:
            said, is_noun = name, True
        yield Saying(entry["id"], said, is_noun, name not in entry["names"])


class Composer:
    """`things` has, for some labels, heads and tails that suit them. Others take any `names`."""

    def __init__(
        self, entries: Sequence[Json], things: dict[str, list[list[str]]], names: Sequence[str]
    ) -> None:
        self._chance = random.Random(SEED)
        self._sayings = {e["id"]: own for e in entries if (own := list(sayings(e)))}
        self._labels = list(self._sayings)
        self._verbs = [label for label in self._labels if label.startswith("verbs/")]
        self._symmetric = {e["id"] for e in entries if {*e["names"]} & {*e["reversed"]}}
        self._things, self._names = things, names

    def records(self, label: str, count: int) -> Iterator[Json]:
        for _ in range(count if label in self._sayings else 0):
            yield self._record(self._chance.choice(self._sayings[label]))

    def with_goods(self, count: int) -> Iterator[Json]:
        """In "A supplies steel to B", the tail is not the verb's object."""
        lines = sections(_VERBS)
        goods = items(*lines["goods"])
        for label, *ways in map(columns, lines["with goods between"]):
            for _ in range(count):
                is_reversed = self._chance.random() < 0.4
                words = self._chance.choice(items(ways[is_reversed]))
                words = words.replace("*", self._chance.choice(goods))
                yield self._record(Saying(label, words, False, is_reversed))

    def _record(self, first: Saying) -> Json:
        chance = self._chance
        others = self._sayings[chance.choice(self._verbs)]
        said = {"P": first, "Q": chance.choice([one for one in others if not one.is_noun])}
        frame, stated = chance.choice(_NOUN_FRAMES if first.is_noun else _FRAMES)
        slots = dict(zip("abcd", chance.sample(self._names, 4), strict=True))
        if first.label in self._things and chance.random() < 0.7:
            ends = chance.choice(self._things[first.label])
            slots["a"], slots["b"] = ends[::-1] if first.is_reversed else ends
        slots |= {"N": first.words, "P": first.words, "Q": said["Q"].words}
        text, spans = "", dict[str, list[tuple[int, int]]]()
        for index, part in enumerate(re.split(r"[{}]", frame)):
            words = slots[part] if index % 2 else part
            if index % 2 and part.islower():
                spans.setdefault(part, []).append((len(text), len(text) + len(words)))
            text += words
        numbers = {slot: number for number, slot in enumerate(spans)}
        facts, unknown = [], []
        for one, key, other in map(list, stated.split()):
            label, wording, _, is_reversed = said[key]
            head, tail = (numbers[slot] for slot in ((other, one) if is_reversed else (one, other)))
            facts.append(triple(head, tail, label))
            if label in self._symmetric or wording.endswith(" with"):
                unknown.append(triple(tail, head, label))
        complete = {first.label, said["Q"].label, *chance.sample(self._labels, _OTHERS_LABELLED)}
        return {
            "text": text[0].upper() + text[1:],
            "entities": [entity(text, own, None) for own in spans.values()],
            "relations": facts,
            "labelled": {"types": [], "relations": sorted(complete), "except": unknown},
        }
