"""From each mention's antecedent scores to clusters."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from math import exp
from typing import NamedTuple

from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from overrides import overrides

from erica_plugins.coref.choices import Choice
from erica_plugins.coref.disjoint_sets import DisjointSet
from erica_plugins.coref.passages import Candidate
from erica_plugins.document import WordRange
from erica_plugins.text.names import Name, can_be_one
from erica_plugins.text.phrases import Kind

_HIGHEST_SCORE = 100.0


class ClusterDecoder(Registrable):
    """A link must score above `link_threshold`, and a singleton above `mention_threshold`."""

    default_implementation = "best_cluster"

    def __init__(self, link_threshold: float = 0.0, mention_threshold: float = 0.0) -> None:
        self.link_threshold = link_threshold
        self.mention_threshold = mention_threshold

    def __call__(self, choices: Sequence[Choice], singletons: bool) -> list[list[WordRange]]:
        alone = {c.candidate.words for c in choices if singletons and self._is_mention(c)}
        clusters = self.join(choices).subsets()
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

    A group of names, or a speaker's "I", has one cluster, and no cluster has two speakers or two
    names that cannot be one thing's. One wrong pronoun could otherwise split a character in a
    book, or turn one into another.

    - `kind_thresholds`: replace `link_threshold` for some kinds of mention, such as `definite`.
    - `name_bonus`: is added to the score of a link from "he" or "she" to a name. A chain of
      pronouns that never reaches a name is of little use.
    """

    def __init__(
        self,
        link_threshold: float = 0.0,
        mention_threshold: float = 0.0,
        kind_thresholds: dict[str, float] | None = None,
        name_bonus: float = 0.0,
    ) -> None:
        super().__init__(link_threshold, mention_threshold)
        try:
            self._thresholds = {Kind[k.upper()]: v for k, v in (kind_thresholds or {}).items()}
        except KeyError as error:
            known = ", ".join(kind.name.lower() for kind in Kind)
            raise ConfigurationError(f"kind_thresholds: {error} is none of {known}") from None
        self._name_bonus = name_bonus

    @overrides
    def join(self, choices: Sequence[Choice]) -> DisjointSet:
        clusters = _AnchoredClusters()
        named = {choice.candidate.words for choice in choices if choice.naming}
        for choice in choices:
            words, anchor = choice.candidate.words, _anchor(choice)
            kind = choice.candidate.phrase.kind
            threshold = self._thresholds.get(kind, self.link_threshold)
            bonus = self._name_bonus if kind in (Kind.HE, Kind.SHE) else 0.0
            clusters.add(words, _identity(choice))
            odds: defaultdict[WordRange, float] = defaultdict(float)
            for antecedent, score in choice.antecedents:
                margin = min(
                    score - threshold + bonus * (antecedent.words in named), _HIGHEST_SCORE
                )
                odds[clusters.sets[antecedent.words]] += exp(margin)
            likely = sorted((c for c in odds if odds[c] > 1), key=lambda c: -odds[c])
            if anchor and (likely or self._is_mention(choice) or _says_i(choice.candidate)):
                clusters.join_by_anchor(words, anchor)
            for cluster in likely:
                if clusters.join(words, cluster):
                    break
        return clusters.sets


class _Identity(NamedTuple):
    """Who or what a cluster is, as far as it says."""

    speakers: frozenset[str | None]
    names: frozenset[Name]
    aliases: frozenset[tuple[Name, Name]]

    def union(self, other: "_Identity") -> "_Identity":
        return _Identity(
            self.speakers | other.speakers, self.names | other.names, self.aliases | other.aliases
        )

    def admits(self, other: "_Identity") -> bool:
        speakers, names, aliases = self.union(other)
        has_no_new_name = names in (self.names, other.names)
        return len(speakers) < 2 and (
            has_no_new_name or can_be_one(sorted(names, key=lambda name: name.key), aliases)
        )


class _AnchoredClusters:
    def __init__(self) -> None:
        self.sets: DisjointSet[WordRange] = DisjointSet()
        self._identities: dict[WordRange, _Identity] = {}
        self._first_with: dict[Hashable, WordRange] = {}

    def add(self, words: WordRange, identity: _Identity) -> None:
        self.sets.add(words)
        self._identities[words] = identity

    def join_by_anchor(self, words: WordRange, anchor: Hashable) -> None:
        self._merge(words, self._first_with.setdefault(anchor, words))

    def join(self, one: WordRange, other: WordRange) -> bool:
        ours, theirs = self._identities[self.sets[one]], self._identities[self.sets[other]]
        if is_allowed := ours.admits(theirs):
            self._merge(one, other)
        return is_allowed

    def _merge(self, one: WordRange, other: WordRange) -> None:
        ours, theirs = self._identities[self.sets[one]], self._identities[self.sets[other]]
        self.sets.merge(one, other)
        self._identities[self.sets[one]] = ours.union(theirs)


def _says_i(candidate: Candidate) -> bool:
    return bool(candidate.speaker) and candidate.phrase.kind == Kind.I and not candidate.quote


def _anchor(choice: Choice) -> Hashable:
    if choice.naming:
        return "name", choice.naming.group
    return ("speaker", choice.candidate.speaker) if _says_i(choice.candidate) else None


def _identity(choice: Choice) -> _Identity:
    candidate, naming = choice.candidate, choice.naming
    return _Identity(
        frozenset([candidate.speaker] if _says_i(candidate) else ()),
        naming.names if naming else frozenset(),
        naming.aliases if naming else frozenset(),
    )
