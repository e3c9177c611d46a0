"""Turns the names and descriptions of labels into vectors, once each."""

import re
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from erica_plugins.encoding.quick_start import frozen_encoder
from erica_plugins.encoding.windowed import WindowedEncoder

_WORD = re.compile(r"[^\W_]+|[^\w\s]")
_NEW_CAPITAL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_SHORTEST_PART = 4

Wording = tuple[str, str | None]
"""A name and a description."""


class LabelTexts:
    """Names and descriptions are read without the adapters, which blur a sentence's meaning.

    The model's own encoder reads a name too, between two made-up entities: it knows direction.
    This is no module, since the plain encoder has no weights to train or to store.
    """

    def __init__(self, encoder: WindowedEncoder) -> None:
        self._encoder = encoder
        self._plain: WindowedEncoder | None = None
        self._meanings: dict[str, Tensor] = {}
        self._frames: dict[str, Tensor] = {}

    def load(self) -> WindowedEncoder:
        """Call this while an archive is open: its copy of the encoder goes when it closes."""
        if self._plain is None:
            with torch.random.fork_rng(devices=[]):
                self._plain = frozen_encoder(self._encoder).eval()
        return self._plain

    def forget(self) -> None:
        """Call this when the model's encoder changes."""
        self._frames = {}

    @torch.no_grad()
    def __call__(self, wordings: Sequence[Wording]) -> Tensor:
        """For each: its name, its description or zeros, and its frame. Shape: (labels, 3, input)"""
        names, descriptions = zip(*wordings, strict=True)
        given = [text or "" for text in descriptions]
        meanings = _remembered(self._meanings, [*names, *given], self._meanings_of)
        frames = _remembered(self._frames, names, self._frames_of)
        return torch.stack([*meanings.to(frames.device).chunk(2), frames], dim=1)

    def _meanings_of(self, texts: Sequence[str]) -> list[Tensor]:
        plain, words = self.load(), list(map(self._words, texts))
        encoded = plain([plain.to_pieces(own or ["."]) for own in words])
        # The mean takes in the special tokens, as sentence encoders are trained to.
        means = (torch.cat(list(vectors.windows)).mean(0) for vectors in encoded)
        return [normalize(mean, dim=0) * bool(own) for mean, own in zip(means, words, strict=True)]

    def _frames_of(self, names: Sequence[str]) -> list[Tensor]:
        frames = [["Alpha", *self._words(name), "Beta", "."] for name in names]
        encoded = self._encoder(list(map(self._encoder.to_pieces, frames)))
        return [normalize(vectors.words[0] - vectors.words[-2], dim=0) for vectors in encoded]

    def _words(self, text: str) -> list[str]:
        """ "worksFor", "works_for" and "politicalparty" are two words each."""
        words = _WORD.findall(_NEW_CAPITAL.sub(" ", text))
        return [part for word in words for part in self._parted(word.lower())]

    def _parted(self, word: str) -> list[str]:
        def is_whole(*parts: str) -> bool:
            return all(len(pieces) == 1 for pieces in self._encoder.to_pieces(parts))

        cuts = range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1)
        halves = ([word[:cut], word[cut:]] for cut in cuts if word.isalpha() and not is_whole(word))
        return next((parts for parts in halves if is_whole(*parts)), [word])


def _remembered(
    known: dict[str, Tensor], texts: Sequence[str], encode: Callable[[list[str]], list[Tensor]]
) -> Tensor:
    if new := [text for text in dict.fromkeys(texts) if text not in known]:
        known.update(zip(new, encode(new), strict=True))
    return torch.stack([known[text] for text in texts])
