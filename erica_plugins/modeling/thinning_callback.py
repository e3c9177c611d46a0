"""Thins a trained model's encoder as a run starts."""

import random
from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback
from overrides import overrides

from erica_plugins.modeling.sampling import broadcast, sample_documents


@TrainerCallback.register("thin_encoder")
class ThinEncoder(TrainerCallback):
    """Each layer keeps so many attention `heads` and feed-forward `neurons`.

    They are chosen and fitted on about `words` of the training data.
    """

    def __init__(
        self, serialization_dir: str, heads: int, neurons: int, words: int = 80_000
    ) -> None:
        super().__init__(serialization_dir)
        self._sizes = heads, neurons
        self._words = words

    @overrides
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        if trainer._total_batches_completed:  # A recovered run is thin already.
            return
        instances = list(trainer.data_loader.iter_instances())
        random.shuffle(instances)
        encoder: Any = trainer.model.encoder
        encoder.thin(sample_documents(instances, self._words), *self._sizes)
        # Loading them again puts the first process's choice in place of the pretrained weights.
        encoder.load_state_dict(broadcast(encoder.state_dict()))
