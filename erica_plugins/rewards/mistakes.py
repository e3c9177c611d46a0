"""Wrong links to put to a reward: those that a resolver comes nearest to making."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from erica_plugins.coref.choices import Choice
from erica_plugins.coref.traits import THIRD_PERSONS
from erica_plugins.document import Document
from erica_plugins.rewards.moves import Move
from erica_plugins.rewards.reward import TripleReward
from erica_plugins.text.phrases import Kind

_MOVED_KINDS = (*THIRD_PERSONS, Kind.DEFINITE)


class Mistake(NamedTuple):
    right: Move
    wrong: Move
    is_made: bool
    """Whether the resolver finds the wrong entity the likelier."""


class Verdict(NamedTuple):
    alters_a_triple: bool
    margin: float
    """The reward of the right move, less that of the wrong one."""


def mistakes(
    gold: Document, choices: Sequence[Choice], rng: Random | None = None
) -> Iterator[Mistake]:
    """Moves each later pronoun or definite description to the likeliest wrong entity.

    `choices` are a resolver's, for the gold mentions. With `rng`, the wrong entity is any that
    the resolver has not ruled out.
    """
    clusters = gold.entity_ranges()
    owners = {words: number for number, cluster in enumerate(clusters) for words in cluster}
    for choice in choices:
        words = choice.candidate.words
        owner = owners[words]
        if choice.candidate.phrase.kind not in _MOVED_KINDS or words == min(clusters[owner]):
            continue
        chances: dict[int, float] = {}
        for antecedent, chance in choice.chances():
            entity = owners[antecedent.words]
            chances[entity] = chances.get(entity, 0.0) + chance
        right = chances.pop(owner, 0.0)
        if chances:
            rival = rng.choice(list(chances)) if rng else max(chances, key=chances.__getitem__)
            mention = gold.mention_at(words)
            yield Mistake(Move(mention, owner), Move(mention, rival), chances[rival] > right)


def verdicts(reward: TripleReward, gold: Document, found: Sequence[Mistake]) -> list[Verdict]:
    moves = [move for mistake in found for move in (mistake.right, mistake.wrong)]
    stated = [Counter(example[:3] for example in group) for group in reward.triples(gold, moves)]
    earned = [outcome.reward for outcome in reward.of_moves(gold, moves)]
    return [
        Verdict(stated[n] != stated[n + 1], earned[n] - earned[n + 1])
        for n in range(0, len(moves), 2)
    ]
