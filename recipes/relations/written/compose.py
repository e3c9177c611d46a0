"""Composes texts from patterns: denies or plans them, nests them, and joins them by pronouns."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from recipes.relations.written.draft import Draft, Entity, tidy
from recipes.relations.written.names import Names
from recipes.relations.written.patterns import Pattern, Section, Words

_SLOT = re.compile(
    r"<(?P<owner>[A-Z][a-z]*\d?) (?P<male>[^/>]+)/(?P<female>[^>]+)>"
    r"|\$(?P<slot>[A-Z][a-z]*\d?)(?:\.(?P<how>he|his|him|the|bare|short|caps|abbr|object)\b|=(?P<said>[\w']+))?"
)
# A last slot after the verb or a preposition may become a pronoun, or grow into a longer phrase.
_OBJECT = re.compile(r"((?:^[*^]\S+|\b(?:of|at|for|by|to|in|with|from)) +\$[A-Z][a-z]*\d?) *$")
_ENDED = re.compile('[.?!]["\x03]?$')
_PREDICATES = "vna"
Choice = tuple[Section, Pattern]


def kind_of(slot: str) -> str:
    """`K` is a person too, who often has the surname of another."""
    return slot.rstrip("0123456789").replace("K", "P")


def _can_be_doubted(pattern: Pattern) -> bool:
    """A verb with no mark may presuppose its fact, as in "thanked his son"."""
    return pattern.states_a_fact and (pattern.form != "v" or pattern.text[0] in "*^")


class Grammar:
    """The patterns, ready to be drawn by their form and the kind of their subject."""

    def __init__(self, sections: Sequence[Section], words: Words) -> None:
        self.sections = sections
        self.words = words
        self.datelines = [p for section in sections for p in section.patterns if p.form == "d"]
        self._drawn: dict[tuple[str, str], tuple[list[Choice], list[float]]] = {}

    def draw(self, forms: str, kind: str, random: Random) -> Choice | None:
        if (forms, kind) not in self._drawn:
            choices, totals = [], [0.0]
            for section in self.sections:
                for pattern in section.patterns:
                    if pattern.form in forms and (not kind or kind_of(pattern.subject) == kind):
                        choices.append((section, pattern))
                        totals.append(totals[-1] + section.weight / len(section.patterns))
            self._drawn[forms, kind] = choices, totals[1:]
        choices, totals = self._drawn[forms, kind]
        return random.choices(choices, cum_weights=totals)[0] if choices else None


class Writer:
    """Writes one text."""

    def __init__(self, grammar: Grammar, names: Names, random: Random) -> None:
        self.draft = Draft(names, random)
        self._grammar = grammar
        self._random = random
        self._topic: Entity | None = None
        self._said: dict[int, set[str]] = defaultdict(set)
        self._met: set[tuple[int, int]] = set()
        self._nestings_left = 0

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _expand(self, text: str) -> str:
        return self._grammar.words.expand(text, self._random)

    def text(self) -> str:
        count = self._random.choices([1, 2, 3, 4], [38, 40, 17, 5])[0]
        text = ""
        for number in range(count):
            sentence = self._sentence()
            if not number and "\n" not in sentence and self._chance(0.05):
                dateline = self.whole(self._random.choice(self._grammar.datelines))
                sentence = f"{dateline} {sentence}"
            if self._chance(0.015):
                sentence = sentence.upper()
            if number:
                runs_on = _ENDED.search(text) and _ENDED.search(sentence) and "\n" not in sentence
                text += " " if runs_on else "\n\n"
            text += sentence
        return text

    def terse_text(self) -> str:
        """One bare clause, or two, where only the words show what kind of thing a name is."""
        self.draft.bare_names = True
        text = self._bare_sentence(None)
        if self._topic and self._chance(0.3):
            people = [entity for entity in self.draft.entities if entity.gender]
            text += " " + self._bare_sentence(self._random.choice([*people, self._topic]))
        return text

    def _bare_sentence(self, subject: Entity | None) -> str:
        choice = self._pick(_PREDICATES, subject) if subject else None
        if not subject or not choice:
            choice = self._pick(_PREDICATES, None)
            assert choice
            subject = self.draft.new(kind_of(choice[1].subject))
        noun = self._subject(subject)
        self._topic = subject
        return tidy(f"{noun} {self._predicate(subject, choice)}.")

    def whole(self, pattern: Pattern) -> str:
        """A pattern that needs nothing around it."""
        return tidy(self._fill(self._expand(pattern.text), pattern, {}))

    def _sentence(self) -> str:
        self._nestings_left = self._random.choice([0, 0, 1, 1, 2])
        known = [e for e in self.draft.entities if self._grammar.draw("v", e.kind, self._random)]
        subject = None
        if known and self._chance(0.72):
            weights = [(4 if e.gender else 1) * (2 if e is self._topic else 1) for e in known]
            subject = self._random.choices(known, weights)[0]
        choice = self._pick(_PREDICATES, subject) if subject else None
        if not subject or not choice:
            subject, choice = None, self._pick(_PREDICATES + "s", None)
            assert choice
            if choice[1].form == "s":
                return self._fixed_sentence(*choice)
        subject = subject or self.draft.new(kind_of(choice[1].subject))
        if self._chance(0.05) and _can_be_doubted(choice[1]):
            frame = "@doubt"
            clause = f"{self._subject(subject)} {self._predicate(subject, choice, doubted=True)}"
            self._topic = subject
        else:
            frame = self._random.choices(["_.", "@frame", "_"], [78, 20, 2])[0]
            clause = self._clause(subject, choice)
            if self._chance(0.08):
                clause += self._second_clause(subject.kind, choice)
        return tidy(self._fill(self._expand(frame), None, {}).replace("_", clause, 1))

    def _second_clause(self, kind: str, first: Choice) -> str:
        """A clause on another of the same kind, often in the same words."""
        choice = first if self._chance(0.5) else self._grammar.draw(_PREDICATES, kind, self._random)
        return self._expand("@clause_joint ") + self._clause(self.draft.new(kind), choice or first)

    def _fixed_sentence(self, section: Section, pattern: Pattern) -> str:
        slots: dict[str, Entity] = {}
        text = self._fill(self._expand(pattern.text), pattern, slots)
        for entity in slots.values():
            self._said[entity.number].add(section.name)
        self._topic = None
        return tidy(text)

    def _pick(self, forms: str, subject: Entity | None) -> Choice | None:
        """A pattern for `subject`, on a matter that the text has not yet settled."""
        for _ in range(5):
            choice = self._grammar.draw(forms, subject.kind if subject else "", self._random)
            if not choice or not subject or choice[0].name not in self._said[subject.number]:
                return choice
        return None

    def _clause(self, subject: Entity, choice: Choice) -> str:
        noun = self._subject(subject)
        self._topic = subject
        predicate = self._predicate(subject, choice)
        if self._chance(0.1) and not predicate.endswith(","):
            predicate += self._fill(self._expand(" @adjunct"), None, {})
        if self._chance(0.2) and (more := self._pick(_PREDICATES, subject)):
            predicate += self._expand("{ and| and|, and| but|, and also} ")
            predicate += self._predicate(subject, more)
        return f"{noun} {predicate}"

    def _subject(self, entity: Entity) -> str:
        draft = self.draft
        if entity.mentioned:
            clear = not draft.has_rival(entity)
            if (clear or entity is self._topic) and self._chance(0.75):
                described = not entity.gender and (entity is not self._topic or self._chance(0.45))
                return draft.description(entity) if described else entity.pronoun("he")
            return draft.name(entity)
        owner = self._topic
        if entity.gender and owner and owner.gender and self._chance(0.4):
            lead = self._expand("{@associate, _,|@associate _}")
            return f"{owner.pronoun('his')} {lead.replace('_', draft.name(entity))}"
        if self._nestings_left and self._chance(0.2) and (choice := self._pick("aan", entity)):
            self._nestings_left -= 1
            return f"{self._phrase(entity, choice)}, {draft.name(entity)}"
        return self._noun_phrase(entity, 0.6)

    def _noun_phrase(self, entity: Entity, nesting: float) -> str:
        """A name, perhaps with a title, an apposition or a relative clause that says more."""
        if self._nestings_left and not entity.mentioned and self._chance(nesting):
            forms = self._random.choice(["t", "t", "t", "n", "na", _PREDICATES])
            if choice := self._pick(forms, entity):
                self._nestings_left -= 1
                if forms == "t":
                    return self._phrase(entity, choice)
                name = self.draft.name(entity)
                if forms != _PREDICATES:
                    return f"{name}, {self._phrase(entity, choice)},"
                relative = "who" if entity.gender else "which"
                return f"{name}, {relative} {self._predicate(entity, choice)},"
        if entity.gender and self._chance(0.06):
            title = "{Mr|Mr.|Dr.}" if entity.gender == "male" else "{Ms|Ms.|Mrs|Dr.}"
            return f"{self._expand(title)} {self.draft.name(entity)}"
        return self.draft.name(entity)

    def _phrase(self, subject: Entity, choice: Choice, text: str = "", holds: bool = True) -> str:
        section, pattern = choice
        self._said[subject.number].add(section.name)
        slots = {pattern.subject: subject}
        filled = self._fill(text or self._expand(pattern.text), pattern, slots, holds)
        if pattern.states_a_fact:
            for entity in slots.values():
                self._said[entity.number].add(section.name)
        return filled

    def _predicate(self, subject: Entity, choice: Choice, doubted: bool = False) -> str:
        section, pattern = choice
        text = _OBJECT.sub(r"\1.object", self._expand(pattern.text).strip())
        if pattern.form != "v":
            lasts = section.can_be_planned or pattern.form == "n"
            text = ("*be " if lasts else "^be ") + text
        verb, _, rest = text.partition(" ")
        if verb[0] not in "*^":
            return self._phrase(subject, choice, text)
        odds = [78, 11, 11 * section.can_be_planned] if pattern.states_a_fact else [92, 5, 3]
        mood = self._random.choices(["stated", "denied", "planned"], odds)[0]
        if doubted or mood != "stated":
            rest = re.sub(r"\b(a|the) (former|one-time|longtime) ", r"\1 ", rest)
            group = self._verb_group(verb, "plain" if doubted else mood)
            return self._phrase(subject, choice, f"{group} {rest}", holds=False)
        if self._chance(0.12):
            rest, pattern = self._second_object(rest, section, pattern)
        return self._phrase(subject, (section, pattern), f"{self._verb_group(verb, mood)} {rest}")

    def _verb_group(self, verb: str, mood: str) -> str:
        tense = "past" if verb[0] == "^" or self._chance(0.35) else "present"
        if mood == "plain":
            group = f"%{tense}"
        elif mood == "planned":
            group = "@planned"
        else:
            group = f"@{mood}_{'be_' if verb[1:] == 'be' else ''}{tense}"
        forms = self._grammar.words.verb(verb[1:])
        return re.sub(r"%(\w+)", lambda match: forms[match[1]], self._expand(group))

    def _second_object(self, text: str, section: Section, pattern: Pattern) -> tuple[str, Pattern]:
        """Sets another beside a lone object: "X and Y" shares its facts, "X, not Y" does not."""
        slots = [match["slot"] for match in _SLOT.finditer(text)]
        if len(slots) != 1 or not text.endswith(".object"):
            return text, pattern
        first = slots[0]
        second = f"{kind_of(first)}7"
        both = section.can_be_planned and self._chance(0.5)
        pair = self._expand("@both" if both else "@only_first")
        pair = pair.replace("First", first).replace("Other", second)
        text = text.replace(f"${first}.object", pair)
        return text, pattern.also_of(first, second) if both else pattern

    def _bind(self, slot: str, slots: dict[str, Entity], may_reuse: bool) -> Entity:
        if slot in slots:
            return slots[slot]
        kind = kind_of(slot)
        free = [
            entity
            for entity in self.draft.entities
            if entity.kind == kind
            and entity.mentioned
            and self.draft.type_of(entity) not in ("TIME", "NUM")
            and all(
                entity is not other and (entity.number, other.number) not in self._met
                for other in slots.values()
            )
        ]
        if free and may_reuse and self._chance(0.3):
            slots[slot] = self._random.choice(free)
        else:
            people = [entity for entity in slots.values() if entity.gender]
            other = slots.get("P", people[0]) if people and kind == "P" else None
            shares = self._chance(0.55 if slot[0] == "K" else 0.04)
            # Slot 9 is of the other gender, so that a pronoun tells the two apart.
            opposite = {"male": "female", "female": "male"}[other.gender] if other else ""
            gender = opposite if slot.endswith("9") else ""
            slots[slot] = self.draft.new(kind, gender, other if shares else None)
        return slots[slot]

    def _fill(
        self, text: str, pattern: Pattern | None, slots: dict[str, Entity], holds: bool = True
    ) -> str:
        form = pattern.form if pattern else "s"
        subject = pattern.subject if pattern else ""
        for match in _SLOT.finditer(text):
            self._bind(match["slot"] or match["owner"], slots, form in tuple(_PREDICATES))
        self._met |= {(a.number, b.number) for a in slots.values() for b in slots.values()}

        def write(match: re.Match[str]) -> str:
            entity = slots[match["slot"] or match["owner"]]
            if match["owner"]:
                return match[entity.gender]
            if match["said"]:
                return entity.reference(match["said"])
            if match["how"] == "object":
                return self._object(entity, not text[: match.start()].endswith("of "))
            return self._styled(entity, match["how"]) if match["how"] else self.draft.name(entity)

        filled = _SLOT.sub(write, text)
        for claim in pattern.claims if pattern else ():
            if claim.head in slots and claim.tail in slots:
                fact = (claim.relation, slots[claim.head].number, slots[claim.tail].number)
                if claim.mark == "!":
                    self.draft.tempting.append(fact)
                elif holds and not claim.mark:
                    self.draft.stated.append(fact)
                elif holds or subject not in (claim.head, claim.tail):
                    self.draft.arguable.append(fact)
        return filled

    def _object(self, entity: Entity, may_be_pronoun: bool) -> str:
        if entity.mentioned and not self.draft.has_rival(entity) and self._chance(0.6):
            if entity.gender and may_be_pronoun:
                return entity.pronoun("him")
            if self.draft.type_of(entity) == "ORG" or entity.kind == "C":
                return self.draft.description(entity)
        return self._noun_phrase(entity, 0.45)

    def _styled(self, entity: Entity, how: str) -> str:
        if how == "the":
            return self.draft.description(entity)
        if how == "bare":
            return self.draft.name(entity, bare=True)
        written = {"short": entity.short, "caps": entity.name.upper(), "abbr": entity.acronym}
        return entity.mention(written[how]) if how in written else entity.pronoun(how)
