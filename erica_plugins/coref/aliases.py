"""Decides, over a whole document, which spellings of names are one name."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from scipy.cluster.hierarchy import DisjointSet

from erica_plugins.coref.passages import Candidate
from erica_plugins.document import WordRange
from erica_plugins.text.phrases import Kind


def same_names(links: Iterable[tuple[Candidate, bool, list[Candidate]]]) -> DisjointSet:
    """Two names are one if at least half of the mentions of either refer to the other.

    Each candidate comes with whether it is a mention, and its likely antecedents, best first.
    """
    name_of: dict[WordRange, str | None] = {}
    votes: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for candidate, is_mention, antecedents in links:
        reached = name_of[antecedents[0].words] if antecedents else None
        if candidate.phrase.kind != Kind.NAME:
            name_of[candidate.words] = reached
            continue
        name = name_of[candidate.words] = candidate.phrase.key
        others = [reached, *(a.phrase.key for a in antecedents if a.phrase.kind == Kind.NAME)]
        if antecedents or is_mention:
            votes[name][next((other for other in others if other not in (None, name)), None)] += 1
    names = DisjointSet(name for name in name_of.values() if name is not None)
    for name, counts in votes.items():
        other = max(counts, key=lambda other: (counts[other], other is not None))
        if other is not None and 2 * counts[other] >= counts.total():
            names.merge(name, other)
    return names
