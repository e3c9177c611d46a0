"""The model's scores as plain data, which is all that decoding needs."""

from math import exp
from typing import Any, NamedTuple

from erica_plugins.coref.passages import Candidate, Naming


class Choice(NamedTuple):
    candidate: Candidate
    score: float
    """Its logit as a mention."""
    antecedents: list[tuple[Candidate, float]]
    """With their scores, best first. Having none scores 0."""

    @property
    def naming(self) -> Naming | None:
        return self.candidate.naming

    def knowing(self, **traits: Any) -> "Choice":
        """With more fields of its candidate filled in."""
        return self._replace(candidate=self.candidate._replace(**traits))

    def chances(self) -> list[tuple[Candidate, float]]:
        """The probability of each antecedent."""
        top = max([0.0, *(score for _, score in self.antecedents)])
        total = exp(-top) + sum(exp(score - top) for _, score in self.antecedents)
        return [(candidate, exp(score - top) / total) for candidate, score in self.antecedents]
