"""Lets validation choose the threshold, during training only."""

from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback
from overrides import overrides


@TrainerCallback.register("tune_threshold")
class TuneThreshold(TrainerCallback):
    """Each validation sets the threshold that is saved with that epoch's weights.

    `evaluate` and `evaluate_on_test` run without it, so test data never chooses a threshold.
    With `on_raw_text` the threshold suits the entities that the model finds, not the given ones.
    It is `at_least` that high, for those to whom a false triple costs more than a missed one.
    """

    def __init__(
        self, serialization_dir: str, on_raw_text: bool = False, at_least: float = 0.0
    ) -> None:
        super().__init__(serialization_dir)
        self._on_raw_text = on_raw_text
        self._at_least = at_least

    @overrides
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        trainer.model.tunes_threshold = True  # type: ignore[assignment]
        trainer.model.tunes_on_raw_text = self._on_raw_text  # type: ignore[assignment]
        trainer.model.least_threshold = self._at_least  # type: ignore[assignment]

    @overrides(check_signature=False)
    def on_end(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        trainer.model.tunes_threshold = False  # type: ignore[assignment]
