"""One vector for each short phrase, from a frozen encoder that reads each phrase once."""

from collections.abc import Sequence

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from more_itertools import chunked
from torch import Tensor

from erica_plugins.encoding.encoder import DocumentEncoder

_MOST_KNOWN = 500_000
_PHRASES_PER_CALL = 512
# A slot can be a whole clause, whose start says enough.
_MOST_WORDS = 12


class PhraseVectors:
    def __init__(self, encoder: DocumentEncoder) -> None:
        if not encoder.frozen:
            raise ConfigurationError("encoder.frozen must be true, since its vectors are reused")
        self._encoder = encoder
        self._known: dict[str, np.ndarray] = {}

    def __call__(self, phrases: Sequence[str]) -> Tensor:
        """Of length 1, and on the CPU. Shape: (phrases, hidden)"""
        if len(known := self._known) > _MOST_KNOWN:
            known = self._known = {}  # Another thread may still be reading the old one.
        new = [phrase for phrase in dict.fromkeys(phrases) if phrase not in known]
        for batch in chunked(sorted(new, key=len), _PHRASES_PER_CALL):
            known.update(zip(batch, self._encode(batch), strict=True))
        return torch.from_numpy(np.stack([known[phrase] for phrase in phrases])).float()

    def _encode(self, phrases: list[str]) -> np.ndarray:
        pieces = [self._encoder.to_pieces(p.split()[:_MOST_WORDS] or [""]) for p in phrases]
        # With the special tokens, as sentence encoders are trained to be pooled.
        means = torch.stack([torch.cat([*v.windows]).mean(0) for v in self._encoder(pieces)])
        return torch.nn.functional.normalize(means).half().cpu().numpy()
