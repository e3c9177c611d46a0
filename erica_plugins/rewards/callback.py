"""Tunes a resolver on unlabelled documents, by policy gradient."""

import math
from collections import deque
from random import Random
from statistics import fmean, pstdev
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.training import TrainerCallback
from overrides import overrides
from torch import Tensor

from erica_plugins.coref.model import CorefResolver
from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.rewards.policy import resolved, sample_episode
from erica_plugins.rewards.reward import Reward
from erica_plugins.rewards.tuning import LOG_FILE as LOG_FILE
from erica_plugins.rewards.tuning import RewardTuning

_SMALLEST_DEVIATION = 1e-6


@TrainerCallback.register("policy_gradient")
class PolicyGradient(RewardTuning):
    """The paper's estimator: it samples all of a document's links, and they share one reward.

    - `window`: how many of the latest raw rewards give the mean and the deviation.
    - `exploration`: how often a mention takes a random antecedent.
    - `greedy_baseline`: first subtracts the reward of the likeliest links of the same document.
    - `shuffle_rewards`: a control, which gives each document the reward of a recent other one.
    """

    def __init__(
        self,
        serialization_dir: str,
        reward: Reward,
        window: int = 100,
        exploration: float = 0.1,
        greedy_baseline: bool = False,
        shuffle_rewards: bool = False,
        weight: float = 1.0,
        seed: int = 13,
    ) -> None:
        super().__init__(serialization_dir, weight, seed)
        if window < 2 or not 0 <= exploration < 1:
            raise ConfigurationError("window must be at least 2, and exploration from 0 to under 1")
        self._reward = reward
        self._recent: deque[float] = deque(maxlen=window)
        self._exploration = exploration
        self._greedy_baseline = greedy_baseline
        self._shuffle_rewards = shuffle_rewards

    @overrides
    def loss(self, model: CorefResolver, document: Document) -> Tensor:
        """Its gradient is an estimate of that of the normalised reward, negated."""
        rng = self._rng()
        generator = torch.Generator().manual_seed(rng.getrandbits(63))
        name = document.title or document.id
        with located(name):
            episode = sample_episode(model.links(document), self._exploration, generator)
            outcome = self._reward(resolved(document, episode.links))
            baseline = 0.0
            if self._greedy_baseline:
                baseline = self._reward(resolved(document, episode.greedy_links)).reward
            if not math.isfinite(outcome.reward - baseline):
                raise InputError(f"its reward is {outcome.reward - baseline}")
        advantage = self._advantage(outcome.reward - baseline, rng)
        entry = {
            "document": name,
            "reward": outcome.reward,
            "baseline": baseline,
            "advantage": advantage,
            "entropy": episode.entropy,
            "links": len(episode.links),
            "triples": outcome.triples,
        }
        self._record(entry)
        return -advantage * episode.log_probability

    def _advantage(self, reward: float, rng: Random) -> float:
        """The window holds this reward too, which bounds the result by the root of its size."""
        given = rng.choice(self._recent) if self._shuffle_rewards and self._recent else reward
        self._recent.append(reward)
        deviation = pstdev(self._recent)
        return (given - fmean(self._recent)) / deviation if deviation > _SMALLEST_DEVIATION else 0.0

    @overrides
    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"recent": list(self._recent)}

    @overrides
    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._recent = deque(state_dict["recent"], self._recent.maxlen)
        super().load_state_dict(state_dict)
