"""Trains the shared encoder on the sum of a list of objectives."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from random import Random
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from more_itertools import chunked
from overrides import overrides
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from erica_plugins.document import Document
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.markers import insert_markers
from erica_plugins.encoding.pooling import EntityPooler, MeanPooler
from erica_plugins.modeling.model import DocumentModel
from erica_plugins.parallel.distributed import from_all_processes, gather_with_gradients
from erica_plugins.pretraining.objective import Objective, Reading


@Model.register("pretraining")
class Pretrainer(DocumentModel):
    """
    - `chunk_size`: encode this many documents at a time and keep only their representations, then
      encode them again once the gradients of those are known. Memory no longer grows with the
      batch, and the gradients are the same. With `null`, the batch is encoded once.
    - `entity_mask_rate`: the chance that ED and RD see an entity's mentions as `[MASK]`.
    - `seed`: random choices depend on it, the step and the document, not on the process.
    """

    step: Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: DocumentEncoder,
        objectives: list[Lazy[Objective]],
        pooler: EntityPooler | None = None,
        chunk_size: int | None = None,
        entity_mask_rate: float = 0.0,
        seed: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, encoder, **kwargs)
        built = [objective.construct(encoder=encoder) for objective in objectives]
        self.objectives = nn.ModuleDict({objective.name: objective for objective in built})
        if not built or len(self.objectives) < len(built):
            raise ConfigurationError("objectives: list one or more, each once")
        self.pooler = pooler or MeanPooler()
        self.chunk_size = chunk_size
        self._entity_mask_rate = entity_mask_rate
        self._seed = seed
        self.register_buffer("step", torch.tensor(0))
        self._totals: dict[str, Counter[str]] = {name: Counter() for name in self.objectives}

    @overrides(check_signature=False)
    def forward(self, documents: list[Document]) -> dict[str, Any]:
        step = int(self.step)
        seed = f"{self._seed} {step if self.training else 'validation'}"
        rngs = [Random(f"{seed} {document.text}") for document in documents]
        plain = [
            self._reading(document, rng) for document, rng in zip(documents, rngs, strict=True)
        ]
        loss = self.zero_loss()
        for name, objective in self.objectives.items():
            assert isinstance(objective, Objective)
            prepared = (
                objective.prepare(document, reading, self.encoder.to_pieces, rng)
                for document, reading, rng in zip(documents, plain, rngs, strict=True)
                if rng.random() < objective.share
            )
            readings = [reading for reading in prepared if reading]
            tensors = gather_with_gradients(self._represent(objective, readings, step), loss)
            targets = list(chain.from_iterable(from_all_processes([r.target for r in readings])))
            if targets:
                outcome = objective.outcome(tensors, targets, Random(seed))
                loss = loss + objective.weight * outcome.loss / max(outcome.total, 1)
                self._totals[name].update(outcome._asdict() | {"loss": outcome.loss.item()})
        self.step += self.training
        return {"loss": loss}

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = {}
        for name, totals in self._totals.items():
            metrics[f"{name}_loss"] = totals["loss"] / max(totals["total"], 1)
            metrics[f"{name}_accuracy"] = totals["correct"] / max(totals["total"], 1)
            if reset:
                totals.clear()
        return metrics

    def _reading(self, document: Document, rng: Random) -> Reading:
        pieces, entities = self.encoder.to_pieces(document.word_texts()), document.entity_ranges()
        for ranges in entities:
            if rng.random() < self._entity_mask_rate:
                for start, end in ranges:
                    pieces[start:end] = [[self.encoder.to_pieces.mask_id]] * (end - start)
        if self.pooler.needs_markers:
            pieces, entities = insert_markers(pieces, entities, self.encoder.markers, rng)
        return Reading(pieces, entities)

    def _represent(
        self, objective: Objective, readings: Sequence[Reading], step: int
    ) -> list[Tensor]:
        def represent(chunk: Sequence[Reading], _: Tensor | None = None) -> list[Tensor]:
            return objective.represent(chunk, self.encoder, self.pooler, step)

        if not self.chunk_size:
            return represent(readings) if readings else []
        # The tensor tells checkpoint which device's random state to replay, for dropout.
        on_device = torch.empty(0, device=self.step.device)
        return [
            tensor
            for chunk in chunked(readings, self.chunk_size)
            for tensor in checkpoint(represent, chunk, on_device, use_reentrant=False)
        ]
