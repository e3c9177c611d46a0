"""Starts the projection to a partner's vectors where least squares puts it."""

from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.training import GradientDescentTrainer, TrainerCallback
from overrides import overrides

from erica_plugins.modeling.model import DocumentModel
from erica_plugins.modeling.sampling import broadcast, sample_documents


@TrainerCallback.register("fit_projection")
class FitProjection(TrainerCallback):
    """For a model's first run with a `partner`. It reads about `words` of the training data."""

    def __init__(self, serialization_dir: str, words: int = 20_000) -> None:
        super().__init__(serialization_dir)
        self._words = words

    @overrides
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        model = trainer.model
        if not (isinstance(model, DocumentModel) and model.partner):
            raise ConfigurationError("fit_projection needs a model with a partner")
        if trainer._total_batches_completed:  # A recovered run has trained it since.
            return
        documents = sample_documents(trainer.data_loader.iter_instances(), self._words)
        with torch.no_grad():
            rows, targets = (
                torch.cat([vectors.words for vectors in encoder.encode(documents)])
                for encoder in (model.encoder, model.partner.encoder)
            )
        model.partner.projection.fit(rows, targets)
        broadcast(model.partner.projection.state_dict())
