"""Starts the projection to a partner's vectors where least squares puts it."""

from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.training import GradientDescentTrainer, TrainerCallback
from overrides import overrides

from erica_plugins.modeling.field import document_of
from erica_plugins.modeling.model import DocumentModel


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
        documents, count = [], 0
        for document in map(document_of, trainer.data_loader.iter_instances()):
            documents.append(document)
            if (count := count + len(document.words)) >= self._words:
                break
        with torch.no_grad():
            rows, targets = (
                torch.cat([vectors.words for vectors in encoder.encode(documents)])
                for encoder in (model.encoder, model.partner.encoder)
            )
        model.partner.projection.fit(rows, targets)
        if is_distributed():  # Each process has read other documents.
            for tensor in model.partner.projection.state_dict().values():
                torch.distributed.broadcast(tensor, src=0)
