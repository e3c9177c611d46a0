"""What every encoder does around its transformer: from words to windows, and back to vectors."""

from collections.abc import Sequence
from itertools import accumulate, chain

import torch
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from erica_plugins.document import Document
from erica_plugins.encoding.pieces import PieceTokenizer, WordPieces
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.encoding.windows import overlapping_windows
from erica_plugins.parallel.forks import use_one_thread_after_forks


class WindowedEncoder(nn.Module):
    """All that a model may use of its encoder when it predicts."""

    source: str
    """The name or folder of the pretrained transformer."""
    pretrained_file: str | None = None
    """The archive that it starts from, in training."""
    to_pieces: PieceTokenizer
    markers: list[tuple[int, int]]
    window: int
    overlap: int
    tuned: bool = True
    reduced_precision: bool

    def __init__(self) -> None:
        super().__init__()
        use_one_thread_after_forks()

    def get_output_dim(self) -> int:
        raise NotImplementedError

    def piece_embeddings(self, ids: Tensor) -> Tensor:
        """What the transformer is given for each piece, apart from its place."""
        raise NotImplementedError

    def _transform(self, windows: list[list[int]], segments: bool) -> list[Tensor]:
        """The transformer's output for each window. Shapes: (pieces, hidden)"""
        raise NotImplementedError

    @property
    def _device(self) -> torch.device:
        raise NotImplementedError

    def encode(self, documents: Sequence[Document]) -> list[DocumentVectors]:
        return self([self.to_pieces(document.word_texts()) for document in documents])

    def forward(
        self,
        documents: Sequence[WordPieces],
        prefixes: Sequence[Sequence[int]] | None = None,
        segments: bool = False,
    ) -> list[DocumentVectors]:
        """A document's prefix goes before each of its windows, and gets no vectors of its own.

        With `segments`, what follows a window's first separator is BERT's second segment.
        """
        inputs: list[list[int]] = []
        kept: list[tuple[int, slice]] = []
        start, separator = self.to_pieces.start_id, self.to_pieces.separator_id
        for index, words in enumerate(documents):
            ids = list(chain.from_iterable(words))
            lead = [start, *prefixes[index], separator] if prefixes and prefixes[index] else [start]
            room = self.window - len(lead) - 1
            if room <= self.overlap:
                raise ConfigurationError(f"a prefix of {len(lead)} pieces fills the window")
            for window in overlapping_windows(len(ids), room, self.overlap):
                inputs.append([*lead, *ids[window.start : window.end], separator])
                shift = len(lead) - window.start
                kept.append((index, slice(window.keep_start + shift, window.keep_end + shift)))

        nothing = torch.zeros(0, self.get_output_dim(), device=self._device)
        parts = [[nothing] for _ in documents]
        windows: list[list[Tensor]] = [[] for _ in documents]
        for (index, keep), vectors in zip(kept, self._transform(inputs, segments), strict=True):
            parts[index].append(vectors[keep])
            windows[index].append(vectors)
        return [
            DocumentVectors(
                torch.cat(pieces),
                torch.tensor([0, *accumulate(map(len, words))], device=nothing.device),
                whole,
            )
            for pieces, words, whole in zip(parts, documents, windows, strict=True)
        ]
