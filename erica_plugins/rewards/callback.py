"""Tunes a resolver on unlabelled documents, by policy gradient."""

import json
import math
from collections import deque
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean, pstdev
from typing import Any, cast

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.callbacks.backward import OnBackwardException
from overrides import overrides
from torch import Tensor

from erica_plugins.coref.model import CorefResolver
from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.files import replacing
from erica_plugins.rewards.policy import resolved, sample_episode
from erica_plugins.rewards.reward import Reward

LOG_FILE = "rewards.jsonl"
_SMALLEST_DEVIATION = 1e-6


@TrainerCallback.register("policy_gradient")
class PolicyGradient(TrainerCallback):
    """Adds a loss for each document of a batch that has no clusters, and logs it to `LOG_FILE`.

    - `window`: how many of the latest raw rewards give the mean and the deviation.
    - `exploration`: how often a mention takes a random antecedent.
    - `greedy_baseline`: first subtracts the reward of the likeliest links of the same document.
    - `shuffle_rewards`: a control, which gives each document the reward of a recent other one.
    - `weight`: of this loss against that of the labelled documents.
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
        super().__init__(serialization_dir)
        if window < 2 or not 0 <= exploration < 1:
            raise ConfigurationError("window must be at least 2, and exploration from 0 to under 1")
        self._reward = reward
        self._recent: deque[float] = deque(maxlen=window)
        self._exploration = exploration
        self._greedy_baseline = greedy_baseline
        self._shuffle_rewards = shuffle_rewards
        self._weight = weight
        self._seed = seed
        self._documents = 0
        self._rank = torch.distributed.get_rank() if torch.distributed.is_initialized() else 0
        self._log = Path(serialization_dir, f"{self._rank}.{LOG_FILE}" if self._rank else LOG_FILE)

    @overrides
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        if not isinstance(trainer.model, CorefResolver):
            raise ConfigurationError("policy_gradient needs a coarse_to_fine model")
        self._log.touch()
        # The documents after the checkpoint will be read again.
        with replacing(self._log) as draft, self._log.open("rb") as old, draft.open("wb") as new:
            new.writelines(islice(old, self._documents))

    @overrides
    def on_backward(
        self,
        trainer: GradientDescentTrainer,
        batch_outputs: dict[str, Any],
        backward_called: bool,
        **kwargs: Any,
    ) -> bool:
        if backward_called:
            raise OnBackwardException()
        model = cast(CorefResolver, trainer.model)
        documents = batch_outputs["unlabelled"]
        words = max(1, sum(len(document.words) for document in documents))
        policy = sum(self.loss(model, document) for document in documents) / words
        # One backward pass for both losses, as distributed training requires.
        loss = batch_outputs["loss"] + self._weight * policy
        loss = loss / trainer._num_gradient_accumulation_steps
        (trainer._scaler.scale(loss) if trainer._scaler else loss).backward()
        return True

    def loss(self, model: CorefResolver, document: Document) -> Tensor:
        """Its gradient is an estimate of that of the normalised reward, negated."""
        # Seeded by the count of documents, so that a recovered run draws the same.
        rng = Random(f"{self._seed} {self._rank} {self._documents}")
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
        self._documents += 1
        entry = {
            "document": name,
            "reward": outcome.reward,
            "baseline": baseline,
            "advantage": advantage,
            "entropy": episode.entropy,
            "links": len(episode.links),
            "triples": outcome.triples,
        }
        with self._log.open("a", encoding="utf-8") as log:
            print(json.dumps(entry), file=log)
        return -advantage * episode.log_probability

    def _advantage(self, reward: float, rng: Random) -> float:
        """The window holds this reward too, which bounds the result by the root of its size."""
        given = rng.choice(self._recent) if self._shuffle_rewards and self._recent else reward
        self._recent.append(reward)
        deviation = pstdev(self._recent)
        return (given - fmean(self._recent)) / deviation if deviation > _SMALLEST_DEVIATION else 0.0

    @overrides
    def state_dict(self) -> dict[str, Any]:
        return {"recent": list(self._recent), "documents": self._documents}

    @overrides
    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._recent = deque(state_dict["recent"], self._recent.maxlen)
        self._documents = state_dict["documents"]
