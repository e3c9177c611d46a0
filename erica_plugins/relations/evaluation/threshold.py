"""Lets validation choose the threshold, during training only."""

from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback
from overrides import overrides

from erica_plugins.relations.evaluation.calibration import Tuning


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
        self._tuning = Tuning(on_raw_text, at_least)

    @overrides
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        trainer.model.tuning = self._tuning  # type: ignore[assignment]

    @overrides(check_signature=False)
    def on_end(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        trainer.model.tuning = None  # type: ignore[assignment]
