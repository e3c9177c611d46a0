"""What the ways to tune a resolver on unlabelled documents share: the step, the seed, the log."""

import json
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, cast

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.callbacks.backward import OnBackwardException
from overrides import overrides
from torch import Tensor

from erica_plugins.coref.model import CorefResolver
from erica_plugins.document import Document
from erica_plugins.files import replacing

LOG_FILE = "rewards.jsonl"


class RewardTuning(TrainerCallback):
    """Adds a loss for each document of a batch that has no clusters, and logs it to `LOG_FILE`.

    `weight` is that of this loss against that of the labelled documents.
    """

    def __init__(self, serialization_dir: str, weight: float = 1.0, seed: int = 13) -> None:
        super().__init__(serialization_dir)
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
            raise ConfigurationError("tuning by a reward needs a coarse_to_fine model")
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
        """Each call ends with `_record`."""
        raise NotImplementedError

    def _rng(self) -> Random:
        """Seeded by the count of documents, so that a recovered run draws the same."""
        return Random(f"{self._seed} {self._rank} {self._documents}")

    def _record(self, entry: dict[str, Any]) -> None:
        self._documents += 1
        with self._log.open("a", encoding="utf-8") as log:
            print(json.dumps(entry), file=log)

    @overrides
    def state_dict(self) -> dict[str, Any]:
        return {"documents": self._documents}

    @overrides
    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._documents = state_dict["documents"]
