"""What a small, lower-casing encoder misses in a word: its shape, gender and repetition."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from torch import Tensor, nn

from erica_plugins.coref.passages import Passage
from erica_plugins.text.phrases import Kind
from erica_plugins.text.shapes import NUM_SHAPES, word_shape

logger = logging.getLogger(__name__)

_WEIGHTS = ("word_cues.", "traits.", "antecedent_scorer.cue")
_GENDERS = (None, Kind.HE, Kind.SHE)
# Its own shape and its neighbours'; its gender; whether it repeats, alone and with each neighbour.
_SIZES = (NUM_SHAPES, NUM_SHAPES, NUM_SHAPES, len(_GENDERS), 8)


class WordCues(nn.Module):
    """Adds to each word's vector. It starts at zero, so a trained model can take it on."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.table = nn.Embedding(sum(_SIZES), dim)
        nn.init.zeros_(self.table.weight)

    def forward(self, passage: Passage, vectors: Tensor) -> Tensor:
        shapes = [0, *map(word_shape, passage.words), 0]
        genders = [_GENDERS.index(gender) for gender in passage.genders]
        columns = [shapes[1:-1], shapes[:-2], shapes[2:], genders, _repetitions(passage)]
        offsets = [[sum(_SIZES[:index])] for index in range(len(_SIZES))]
        rows = vectors.new_tensor(columns).long() + vectors.new_tensor(offsets).long()
        return vectors + nn.functional.embedding_bag(rows.T, self.table.weight, mode="sum")


@contextmanager
def leaving_out_cues(model: nn.Module, wanted: bool = True) -> Iterator[None]:
    """Inside, a resolver that has no cues loads the other weights of one that has."""

    def drop(_: nn.Module, state: dict[str, Any], *__: Any) -> None:
        names = [name for name in state if wanted and name.startswith(_WEIGHTS)]
        for name in names:
            del state[name]
        if names:
            logger.warning(
                "pretrained_file has cues, which are left out: set model.cues to use them"
            )

    with model.register_load_state_dict_pre_hook(drop):
        yield


def _repetitions(passage: Passage) -> list[int]:
    words = passage.lower
    pairs = Counter(pairwise(words))
    repeats = [False, *(pairs[pair] > 1 for pair in pairwise(words)), False]
    return [
        4 * (passage.counts[word] > 1) + 2 * before + after
        for word, (before, after) in zip(words, pairwise(repeats), strict=True)
    ]
