"""The spans that may be mentions."""

from itertools import accumulate

import torch
from torch import Tensor

from erica_plugins.coref.passages import Passage
from erica_plugins.modeling.spans import candidate_spans

_BREAKS = frozenset(".,;:!?…-–—•")
_DEPTHS = {**dict.fromkeys("([{", 1), **dict.fromkeys(")]}", -1)}
_CLOSERS = frozenset("\"')]}")


def offered_spans(passage: Passage, max_width: int, device: torch.device) -> Tensor:
    """Those within a sentence that have a letter or digit, whole brackets, and no stop at an edge.

    Shape: (spans, 2)
    """
    words = passage.words
    is_break = [_BREAKS.issuperset(word) for word in words]
    # The stop of a sentence may stand before its closing quote or bracket. That of "Inc." may too.
    follows_stop = [
        word in _CLOSERS and before in (".", ",")
        for before, word in zip(["", *words], words, strict=False)
    ]
    breaks, stops = torch.tensor([is_break, follows_stop], dtype=torch.bool, device=device)
    steps = [any(map(str.isalnum, word)) for word in words], [_DEPTHS.get(w, 0) for w in words]
    letters, depths = torch.tensor([[0, *accumulate(row)] for row in steps], device=device)
    spans = candidate_spans(passage.document, max_width, device)
    starts, ends = spans.unbind(1)
    is_whole = (letters[starts] < letters[ends]) & (depths[starts] == depths[ends])
    return spans[is_whole & ~(breaks[starts] | breaks[ends - 1] | stops[ends - 1])]
