"""Special tokens around mentions, or in their place: one pair for each entity of a document."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from erica_plugins.document import WordRange
from erica_plugins.encoding.pieces import WordPieces
from erica_plugins.encoding.pooling import EntityRanges


def add_markers(transformer: Any, tokenizer: Any, pairs: int) -> int:
    """Returns how many tokens are new. An exported encoder already has its markers."""
    added = tokenizer.add_tokens([t for pair in _tokens(pairs) for t in pair], special_tokens=True)
    if added and len(tokenizer) > transformer.config.vocab_size:
        transformer.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    return added


class MarkerEmbeddings(nn.Module):
    """Trainable rows for the `count` ids from `first`, over a frozen table of embeddings."""

    def __init__(self, table: nn.Embedding, first: int, count: int) -> None:
        super().__init__()
        self.rows = slice(first, first + count)
        self.weight = nn.Parameter(table.weight[self.rows].detach().clone())
        table.register_forward_hook(self._replace)

    def _replace(self, _: nn.Module, inputs: tuple[Tensor], vectors: Tensor) -> Tensor:
        rows = inputs[0] - self.rows.start
        markers = nn.functional.embedding(rows.clamp(min=0), self.weight)
        return torch.where(rows[..., None] >= 0, markers, vectors)


def marker_ids(tokenizer: Any, pairs: int) -> list[tuple[int, int]]:
    return [tuple(tokenizer.convert_tokens_to_ids(pair)) for pair in _tokens(pairs)]


def insert_markers(
    pieces: WordPieces,
    entities: EntityRanges,
    markers: Sequence[tuple[int, int]],
    rng: Random | None = None,
) -> tuple[WordPieces, list[list[WordRange]]]:
    """Markers become words, and the new ranges include them. Pairs repeat once all are used.

    Without `rng`, entity i gets pair i, which tells a head from a tail.
    """
    if not markers:
        raise ConfigurationError("entity markers need the encoder's marker_pairs, such as 100")
    shuffled = rng.sample(markers, len(markers)) if rng else markers
    mentions = [(words, index) for index, ranges in enumerate(entities) for words in ranges]
    opening: defaultdict[int, list[int]] = defaultdict(list)
    closing: defaultdict[int, list[int]] = defaultdict(list)
    # Longer mentions open first and close last, so that markers nest.
    for number in sorted(
        range(len(mentions)), key=lambda n: (mentions[n][0].start, -mentions[n][0].end)
    ):
        opening[mentions[number][0].start].append(number)
        closing[mentions[number][0].end - 1].insert(0, number)
    marked: WordPieces = []
    edges: defaultdict[int, list[int]] = defaultdict(list)

    def put(numbers: list[int], side: int) -> None:
        for number in numbers:
            edges[number].append(len(marked) + side)
            marked.append([shuffled[mentions[number][1] % len(shuffled)][side]])

    for position, word in enumerate(pieces):
        put(opening[position], 0)
        marked.append(word)
        put(closing[position], 1)
    moved: list[list[WordRange]] = [[] for _ in entities]
    for number, (_, index) in enumerate(mentions):
        moved[index].append(WordRange(*edges[number]))
    return marked, moved


def hide_mention(pieces: WordPieces, words: WordRange, placeholder: int) -> None:
    """Puts one piece in the mention's place. Its later words are left empty, so ranges hold."""
    pieces[words.start : words.end] = [[placeholder]] + [[]] * (words.end - words.start - 1)


def _tokens(pairs: int) -> list[list[str]]:
    return [[f"[S{number}]", f"[E{number}]"] for number in range(1, pairs + 1)]
