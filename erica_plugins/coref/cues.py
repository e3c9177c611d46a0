"""What a small, lower-casing encoder misses in a word: its shape, gender and repetition."""

from collections import Counter
from itertools import pairwise

from torch import Tensor, nn

from erica_plugins.coref.passages import Passage
from erica_plugins.text.phrases import Kind
from erica_plugins.text.shapes import NUM_SHAPES, word_shape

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


def _repetitions(passage: Passage) -> list[int]:
    words = passage.lower
    pairs = Counter(pairwise(words))
    repeats = [False, *(pairs[pair] > 1 for pair in pairwise(words)), False]
    return [
        4 * (passage.counts[word] > 1) + 2 * before + after
        for word, (before, after) in zip(words, pairwise(repeats), strict=True)
    ]
