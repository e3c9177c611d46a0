"""What each link earns, against the other links that its mention is likely to take."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import isfinite
from random import Random
from typing import NamedTuple

from erica_plugins.coref.choices import Choice
from erica_plugins.document import Document, Entity, WordRange
from erica_plugins.errors import InputError
from erica_plugins.rewards.moves import Move
from erica_plugins.rewards.reward import Reward
from erica_plugins.text.naming import with_names


class Option(NamedTuple):
    """An entity that a mention may join. As in `best_cluster`, its antecedents add up."""

    entity: int | None
    antecedents: list[WordRange | None]
    """`None` stands for having none."""
    chance: float
    reward: float = 0.0


Options = dict[WordRange, list[Option]]


def rewarded_options(
    resolved: Document, choices: Sequence[Choice], reward: Reward, least_chance: float
) -> Options:
    """Of each mention in doubt between options that earn differently.

    All other mentions stay in their clusters of `resolved`.
    """
    entities = list(resolved.entities or ())
    owners = {words: n for n, own in enumerate(resolved.entity_ranges()) for words in own}
    for choice in choices:
        for antecedent, chance in choice.chances():
            if chance >= least_chance and antecedent.words not in owners:
                owners[antecedent.words] = len(entities)
                entities.append(Entity("", (resolved.mention_at(antecedent.words),)))
    likely = {c.candidate.words: _options(c, owners, least_chance) for c in choices}
    doubtful = {words: options for words, options in likely.items() if len(options) > 1}
    moves = [Move(resolved.mention_at(w), o.entity) for w, own in doubtful.items() for o in own]
    document = with_names(replace(resolved, entities=tuple(entities)))
    earned = (_finite(outcome.reward) for outcome in reward.of_moves(document, moves))
    paid = {
        words: [option._replace(reward=next(earned)) for option in options]
        for words, options in doubtful.items()
    }
    return {w: own for w, own in paid.items() if len({option.reward for option in own}) > 1}


def shuffled(options: list[Option], rng: Random) -> list[Option]:
    rewards = rng.sample([option.reward for option in options], len(options))
    return [o._replace(reward=reward) for o, reward in zip(options, rewards, strict=True)]


def advantages(options: list[Option]) -> dict[WordRange | None, float]:
    """For each antecedent, its reward less the one that the mention can expect."""
    expected = sum(o.chance * o.reward for o in options) / sum(o.chance for o in options)
    return {words: o.reward - expected for o in options for words in o.antecedents}


def _finite(reward: float) -> float:
    if not isfinite(reward):
        raise InputError(f"its reward is {reward}")
    return reward


def _options(choice: Choice, owners: dict[WordRange, int], least_chance: float) -> list[Option]:
    chances = choice.chances()
    links = defaultdict(list)
    for antecedent, chance in chances:
        if antecedent.words in owners:
            links[owners[antecedent.words]].append((antecedent.words, chance))
    options = [
        Option(None, [None], 1 - sum(chance for _, chance in chances)),
        *(Option(n, [w for w, _ in own], sum(c for _, c in own)) for n, own in links.items()),
    ]
    return [option for option in options if option.chance >= least_chance]
