"""The chance that each mention belongs in its cluster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp, log

from allennlp.common import FromParams

from erica_plugins.coref.choices import Choice
from erica_plugins.document import WordRange

# No link is sure, and the logit of 1 is infinite.
_EDGE = 0.002


@dataclass
class Calibration(FromParams):
    """Platt scaling: for each kind of mention, the slope and the intercept of its logit."""

    pronoun: tuple[float, float] = (1.0, 0.0)
    name: tuple[float, float] = (1.0, 0.0)
    description: tuple[float, float] = (1.0, 0.0)

    def __call__(self, cluster: Sequence[Choice]) -> tuple[float, ...]:
        """Empty for a cluster of one. A leader that comes first gets the others' best score."""
        if len(cluster) < 2:
            return ()
        scores = {}
        for index, logit in link_logits(cluster).items():
            slope, intercept = getattr(self, kind_of(cluster[index]))
            scores[index] = round(1 / (1 + exp(-slope * logit - intercept)), 4)
        best = max(scores.values())
        return tuple(scores.get(index, best) for index in range(len(cluster)))


def kind_of(choice: Choice) -> str:
    if choice.candidate.phrase.is_pronoun:
        return "pronoun"
    return "name" if choice.naming else "description"


def leader(cluster: Sequence[Choice]) -> int:
    """The index of the first name, or else of the first mention that is no pronoun, or else 0."""
    return min(
        range(len(cluster)),
        key=lambda i: (cluster[i].naming is None, cluster[i].candidate.phrase.is_pronoun),
    )


def link_logits(cluster: Sequence[Choice]) -> dict[int, float]:
    """How likely links lead from each mention to the leader, or from that to the first."""
    first = leader(cluster)
    lead = cluster[first]
    reach: dict[WordRange, float] = {cluster[0].candidate.words: 1.0}
    for choice in cluster[1:first]:
        reach[choice.candidate.words] = _reach(choice, reach)
    back = _reach(lead, reach)
    reach = {words: chance * back for words, chance in reach.items()}
    reach[lead.candidate.words] = 1.0
    chances = {}
    for index, choice in enumerate(cluster):
        words = choice.candidate.words
        if index > first:
            reach[words] = _reach(choice, reach)
        chances[index] = min(max(back if index == first else reach[words], _EDGE), 1 - _EDGE)
        # What refers to a later use of the name needs no more links.
        if choice.naming and lead.naming and choice.naming.group == lead.naming.group:
            reach[words] = 1.0
    return {index: log(p / (1 - p)) for index, p in chances.items() if index or first}


def _reach(choice: Choice, reach: Mapping[WordRange, float]) -> float:
    return sum(chance * reach.get(candidate.words, 0.0) for candidate, chance in choice.chances())
