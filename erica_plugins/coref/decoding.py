"""From each mention's antecedent scores to clusters."""

from collections import defaultdict
from collections.abc import Sequence
from math import exp
from typing import NamedTuple

from allennlp.common import Registrable
from overrides import overrides
from scipy.cluster.hierarchy import DisjointSet

from erica_plugins.coref.aliases import same_names
from erica_plugins.coref.passages import Candidate
from erica_plugins.document import WordRange
from erica_plugins.text.phrases import Kind

_HIGHEST_SCORE = 100.0


class Choice(NamedTuple):
    candidate: Candidate
    score: float
    """Its logit as a mention."""
    antecedents: list[tuple[Candidate, float]]
    """With their scores, best first. Having none scores 0."""


class ClusterDecoder(Registrable):
    """A link must score above `link_threshold`, and a singleton above `mention_threshold`."""

    default_implementation = "best_cluster"

    def __init__(self, link_threshold: float = 0.0, mention_threshold: float = 0.0) -> None:
        self.link_threshold = link_threshold
        self.mention_threshold = mention_threshold

    def __call__(self, choices: Sequence[Choice], singletons: bool) -> list[list[WordRange]]:
        alone = {c.candidate.words for c in choices if singletons and self._is_mention(c)}
        # A very short text has spans to spare, and its full stops could be linked.
        marks = {c.candidate.words for c in choices if not _has_letters(c.candidate)}
        clusters = (cluster - marks for cluster in self.join(choices).subsets())
        return sorted(sorted(c) for c in clusters if len(c) > 1 or c & alone)

    def join(self, choices: Sequence[Choice]) -> DisjointSet:
        """The clusters of all candidates' word ranges."""
        raise NotImplementedError

    def _is_mention(self, choice: Choice) -> bool:
        return choice.score > self.mention_threshold


@ClusterDecoder.register("best_antecedent")
class BestAntecedent(ClusterDecoder):
    """That of Lee et al.: each mention joins its best antecedent."""

    @overrides
    def join(self, choices: Sequence[Choice]) -> DisjointSet:
        clusters = DisjointSet(choice.candidate.words for choice in choices)
        for candidate, _, antecedents in choices:
            if antecedents and antecedents[0][1] > self.link_threshold:
                clusters.merge(candidate.words, antecedents[0][0].words)
        return clusters


@ClusterDecoder.register("best_cluster")
class BestCluster(ClusterDecoder):
    """Each mention joins the cluster that has most of its probability, as training rewards.

    A name, or a speaker's "I", has one cluster and shares it with no other. In a book, one wrong
    pronoun could otherwise split a character, or turn one into another.
    """

    @overrides
    def join(self, choices: Sequence[Choice]) -> DisjointSet:
        names = same_names((c.candidate, self._is_mention(c), self._favoured(c)) for c in choices)
        clusters = _AnchoredClusters()
        for choice in choices:
            candidate = choice.candidate
            clusters.add(candidate.words, _anchors(candidate, names))
            odds: defaultdict[WordRange, float] = defaultdict(float)
            for antecedent, score in choice.antecedents:
                margin = min(score - self.link_threshold, _HIGHEST_SCORE)
                odds[clusters.sets[antecedent.words]] += exp(margin)
            likely = sorted((c for c in odds if odds[c] > 1), key=lambda c: -odds[c])
            if likely or self._is_mention(choice) or _says_i(candidate):
                clusters.join_by_anchor(candidate.words)
            for cluster in likely:
                if clusters.join(candidate.words, cluster):
                    break
        return clusters.sets

    def _favoured(self, choice: Choice) -> list[Candidate]:
        return [candidate for candidate, score in choice.antecedents if score > self.link_threshold]


class _AnchoredClusters:
    """A cluster has at most one anchor of each kind."""

    def __init__(self) -> None:
        self.sets = DisjointSet()
        self._anchors: dict[WordRange, dict[str, str]] = {}
        self._first_with: dict[tuple[str, str], WordRange] = {}

    def add(self, words: WordRange, anchors: dict[str, str]) -> None:
        self.sets.add(words)
        self._anchors[words] = anchors

    def join_by_anchor(self, words: WordRange) -> None:
        for anchor in self._anchors[self.sets[words]].items():
            self.join(words, self._first_with.setdefault(anchor, words))

    def join(self, one: WordRange, other: WordRange) -> bool:
        ours, theirs = self._anchors[self.sets[one]], self._anchors[self.sets[other]]
        if any(theirs.get(kind, value) != value for kind, value in ours.items()):
            return False
        self.sets.merge(one, other)
        self._anchors[self.sets[one]] = ours | theirs
        return True


def _has_letters(candidate: Candidate) -> bool:
    return any(character.isalnum() for character in candidate.phrase.key)


def _says_i(candidate: Candidate) -> bool:
    return bool(candidate.speaker) and candidate.phrase.kind == Kind.I and not candidate.quote


def _anchors(candidate: Candidate, names: DisjointSet) -> dict[str, str]:
    if candidate.phrase.kind == Kind.NAME:
        return {"name": names[candidate.phrase.key]}
    return {"speaker": str(candidate.speaker)} if _says_i(candidate) else {}
