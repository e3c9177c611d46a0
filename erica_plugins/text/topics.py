"""Finds where a long stretch of text with no paragraph breaks changes its subject."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

# How many words to each side of a cut are compared.
_REACH = 120


def topic_cuts(words: Sequence[str], starts: Sequence[int], least: int, most: int) -> list[int]:
    """Those of the sentences' `starts` that cut `words` into parts of `least` to `most`, if any do.

    As in Hearst's TextTiling, a cut goes where the two sides share the fewest words. Rare words
    count most, and names more still.
    """
    counts = Counter(words)

    def cohesion(cut: int) -> float:
        shared = set(words[max(0, cut - _REACH) : cut]).intersection(words[cut : cut + _REACH])
        return sum(sorted((1 + 2 * word.istitle()) / counts[word] for word in shared))

    cuts, end = [0], bisect_right(starts, len(words) - least)
    while len(words) - cuts[-1] > most and (first := bisect_left(starts, cuts[-1] + least)) < end:
        last = max(first + 1, min(end, bisect_right(starts, cuts[-1] + most)))
        cuts.append(min(starts[first:last], key=cohesion))
    return cuts[1:]
