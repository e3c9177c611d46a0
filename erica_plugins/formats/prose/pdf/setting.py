"""How a document's text is set: the size, spacing and width of its ordinary lines."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median, median_low

from erica_plugins.formats.prose.pdf.lines import Line

_SENTENCE_END = re.compile(r"""[.!?…]["'”’)\]]*$""")
_USUAL_SPACING = 1.3


def ends_sentence(line: Line) -> bool:
    return bool(_SENTENCE_END.search(line.text))


def goes_on(first: Line, second: Line) -> bool:
    """Whether the words alone show that a sentence runs from one line into the other."""
    return second.text[0].islower() and not ends_sentence(first)


def is_below(first: Line, second: Line) -> bool:
    return first.page == second.page and second.top > first.top and second.left < first.right


class Setting:
    def __init__(self, lines: Sequence[Line]) -> None:
        letters: dict[float, int] = defaultdict(int)
        for line in lines:
            letters[round(line.size, 1)] += len(line.text)
        self.size = max(letters, key=letters.__getitem__)
        pairs = [(a, b) for a, b in pairwise(lines) if is_below(a, b) and a.has_size(b.size)]
        wraps = [pair for pair in pairs if goes_on(*pair)]
        widest = max(line.width for line in lines)
        self.width = median(first.width for first, _ in wraps) if wraps else widest
        wraps = wraps or [(a, b) for a, b in pairs if a.width > 0.8 * widest]
        spacings = [(second.top - first.top) / second.size for first, second in wraps]
        self._spacing = min(3, median_low(spacings or [_USUAL_SPACING]))

    def has_gap(self, upper: Line, lower: Line) -> bool:
        """Whether the lines are further apart than those of one paragraph."""
        return abs(lower.top - upper.top) > (self._spacing + 0.25) * max(upper.size, lower.size)

    def is_short(self, line: Line) -> bool:
        return line.width < 0.7 * self.width
