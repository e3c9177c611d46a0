"""Holds a model's encoder near another while it trains."""

from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.training import GradientDescentTrainer, TrainerCallback
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.partner import relative_error
from erica_plugins.encoding.vectors import DocumentVectors


@TrainerCallback.register("imitate_encoder")
class ImitateEncoder(TrainerCallback):
    """Adds a loss: the squared distance from the vectors of `encoder`, as a share of their square.

    `encoder` is frozen. It must have the model's own pieces and size.
    """

    def __init__(
        self, serialization_dir: str, encoder: Lazy[DocumentEncoder], weight: float = 1.0
    ) -> None:
        super().__init__(serialization_dir)
        self._teacher = encoder.construct(frozen=True, serialization_dir=None)
        self._weight = weight
        self._pairs: list[tuple[Tensor, Tensor]] = []
        self._hooks: list[Any] = []

    @overrides
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        own: Any = trainer.model.encoder
        if (own.get_output_dim(), own.tokenizer.get_vocab()) != (
            self._teacher.get_output_dim(),
            self._teacher.tokenizer.get_vocab(),
        ):
            raise ConfigurationError("imitate_encoder needs the model's own pieces and size")
        self._teacher.to(own.transformer.device)
        self._hooks = [
            own.register_forward_hook(self._compare, with_kwargs=True),
            trainer.model.register_forward_hook(self._add_loss),
        ]

    @overrides(check_signature=False)
    def on_end(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        for hook in self._hooks:
            hook.remove()

    def _compare(
        self, encoder: nn.Module, args: Any, kwargs: Any, found: list[DocumentVectors]
    ) -> None:
        if encoder.training and torch.is_grad_enabled():
            for own, target in zip(found, self._teacher(*args, **kwargs), strict=True):
                self._pairs.append((own.pieces, target.pieces))

    def _add_loss(self, model: nn.Module, args: Any, outputs: dict[str, Any]) -> None:
        if self._pairs:
            outputs["loss"] = outputs["loss"] + self._weight * relative_error(self._pairs)
            self._pairs = []
