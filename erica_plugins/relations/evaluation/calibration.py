"""Turns scores into the chance that a triple is right."""

from typing import NamedTuple

import numpy as np
import torch
from allennlp.common import Registrable
from overrides import overrides
from torch import Tensor, nn

_EDGE = 1e-7


class Tuning(NamedTuple):
    """How validation fits the threshold. The callback `tune_threshold` explains these."""

    on_raw_text: bool
    at_least: float


class Calibration(nn.Module, Registrable):
    """Platt's: a line through the log-odds. It keeps the order of scores, so F1 stays."""

    default_implementation = "platt"
    slope: Tensor
    shift: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("slope", torch.tensor(1.0))
        self.register_buffer("shift", torch.tensor(0.0))

    def fit(self, scores: np.ndarray, correct: np.ndarray) -> None:
        """Scores that do not tell right from wrong are left as they are."""
        from sklearn.linear_model import LogisticRegression

        slope, shift = 1.0, 0.0
        if 0 < correct.sum() < len(correct):
            line = LogisticRegression().fit(_log_odds(scores)[:, None], correct)
            if line.coef_.item() > 0:
                slope, shift = line.coef_.item(), line.intercept_.item()
        self.slope.fill_(slope)
        self.shift.fill_(shift)

    def forward(self, scores: np.ndarray) -> np.ndarray:
        return _chance(float(self.slope) * _log_odds(scores) + float(self.shift))

    def undo(self, score: float) -> float:
        """The raw score that gives `score`."""
        return float(_chance((_logit(score) - float(self.shift)) / float(self.slope)))


Calibration.register("platt")(Calibration)


@Calibration.register("cautious_platt")
class CautiousCalibration(Calibration):
    """With n right triples, none gets odds over n + 1: a few documents cannot show more."""

    @overrides
    def fit(self, scores: np.ndarray, correct: np.ndarray) -> None:
        super().fit(scores, correct)
        highest = float(self.slope) * _log_odds(scores).max(initial=0) + float(self.shift)
        if 0 < (most := np.log1p(correct.sum())) < highest:
            self.slope.mul_(most / highest)
            self.shift.mul_(most / highest)


def _log_odds(scores: np.ndarray) -> np.ndarray:
    return _logit(scores.clip(_EDGE, 1 - _EDGE))


# SciPy has these two as well, but is slow to import.
def _logit(chances: np.ndarray | float) -> np.ndarray:
    return torch.from_numpy(np.asarray(chances, dtype=float)).logit().numpy()


def _chance(logits: np.ndarray) -> np.ndarray:
    return torch.from_numpy(np.asarray(logits)).sigmoid().numpy()
