"""Tunes a resolver on unlabelled documents, with a reward for each link."""

from copy import deepcopy
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.training import TrainerCallback
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.coref.antecedents import AntecedentScorer, Links
from erica_plugins.coref.model import CorefResolver
from erica_plugins.document import Document
from erica_plugins.errors import located
from erica_plugins.rewards.credit import Options, advantages, rewarded_options, shuffled
from erica_plugins.rewards.reward import Reward
from erica_plugins.rewards.tuning import RewardTuning


@TrainerCallback.register("link_credit")
class LinkCredit(RewardTuning):
    """Moves each mention's antecedents towards the supervised ones, reweighted by their rewards.

    That target has the highest expected reward less `kl_weight` times its divergence from the
    supervised policy. Nothing is sampled, and where rewards tie the target is that policy.

    - `least_chance`: an entity that the supervised policy finds less likely is not tried.
    - `shuffle_rewards`: a control, which deals each mention's rewards to its options at random.
    """

    def __init__(
        self,
        serialization_dir: str,
        reward: Reward,
        kl_weight: float = 1.0,
        least_chance: float = 0.05,
        shuffle_rewards: bool = False,
        weight: float = 1.0,
        seed: int = 13,
    ) -> None:
        super().__init__(serialization_dir, weight, seed)
        if not (kl_weight > 0 and 0 < least_chance < 0.5):
            raise ConfigurationError("kl_weight must be above 0, and least_chance in (0, 0.5)")
        self._reward = reward
        self._kl_weight = kl_weight
        self._least_chance = least_chance
        self._shuffle_rewards = shuffle_rewards
        self._supervised: AntecedentScorer | None = None
        self._recovered: dict[str, Tensor] | None = None

    @overrides
    def loss(self, model: CorefResolver, document: Document) -> Tensor:
        windows = list(model.links(document))
        name = document.title or document.id
        with torch.no_grad(), located(name):
            scorer = self._supervised_scorer(model)
            supervised = [model.rescored(document, links, scorer) for links in windows]
            options = self._options(model, document, supervised)
            targets = [target(links, options, self._kl_weight) for links in supervised]
        loss = sum(map(divergence, targets, windows), torch.zeros(()))
        self._record({"document": name, "mentions": len(options), "divergence": loss.item()})
        return loss

    def _supervised_scorer(self, model: CorefResolver) -> AntecedentScorer:
        if self._supervised is None:
            self._supervised = deepcopy(model.antecedent_scorer).requires_grad_(False)
            if self._recovered:
                self._supervised.load_state_dict(self._recovered)
        return self._supervised

    def _options(self, model: CorefResolver, document: Document, windows: list[Links]) -> Options:
        choices = [choice for links in windows for choice in model.choices_of(links)]
        resolved = model.resolve(document, choices, singletons=False)
        options = rewarded_options(resolved, choices, self._reward, self._least_chance)
        if not self._shuffle_rewards:
            return options
        rng = self._rng()
        return {words: shuffled(own, rng) for words, own in options.items()}

    @overrides
    def state_dict(self) -> dict[str, Any]:
        weights = self._supervised.state_dict() if self._supervised else self._recovered
        return super().state_dict() | {"supervised": weights}

    @overrides
    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._recovered = state_dict["supervised"]
        super().load_state_dict(state_dict)


def target(links: Links, options: Options, kl_weight: float) -> Tensor:
    """Chances, where column 0 is no antecedent and column j + 1 is mention j.

    Shape: (own, mentions + 1)
    """
    words = [candidate.words for candidate in links.mentions.candidates]
    logits = links.log_probabilities()
    for row, own in enumerate(words[links.first :]):
        if own in options:
            gains = advantages(options[own])
            actions = [None, *(words[index] for index in links.antecedents[row].tolist())]
            logits[row] += logits.new_tensor([gains.get(a, 0.0) for a in actions]) / kl_weight
    return logits.new_zeros(len(logits), len(words) + 1).scatter(
        1, _columns(links), logits.softmax(1)
    )


def divergence(wanted: Tensor, links: Links) -> Tensor:
    """KL from the `target` to the links, summed over mentions, among the antecedents they keep."""
    kept = nn.functional.normalize(wanted.gather(1, _columns(links)), p=1)
    own = links.log_probabilities().masked_fill(kept == 0, 0.0)
    return nn.functional.kl_div(own, kept, reduction="sum")


def _columns(links: Links) -> Tensor:
    return nn.functional.pad(links.antecedents + 1, (1, 0))
