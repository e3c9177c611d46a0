"""What a pre-training objective is."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from erica_plugins.document import Document
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.pieces import PieceTokenizer, WordPieces
from erica_plugins.encoding.pooling import EntityPooler, EntityRanges


@dataclass(frozen=True)
class Reading:
    """One input of the encoder."""

    pieces: WordPieces
    entities: EntityRanges = ()
    prefix: Sequence[int] = ()
    target: Any = None
    """What the objective's loss needs to know of it. Processes exchange this."""


class Outcome(NamedTuple):
    """The loss summed over `total` decisions, of which `correct` were right."""

    loss: Tensor
    correct: int
    total: int


class Objective(nn.Module, Registrable):
    """Works in three steps, so that the model can encode in chunks and across processes.

    `weight` multiplies its loss, and `share` is the part of the documents that it reads.
    The model offers `encoder` to the constructor.
    """

    name: str
    """Starts the names of its metrics."""

    def __init__(self, weight: float = 1.0, share: float = 1.0) -> None:
        super().__init__()
        if not 0 < share <= 1:
            raise ConfigurationError(f"share is {share}: it must be above 0 and at most 1")
        self.weight = weight
        self.share = share

    def prepare(
        self, document: Document, reading: Reading, tokenizer: PieceTokenizer, rng: Random
    ) -> Reading | None:
        """Makes every random choice about one document. `None` skips it.

        `reading` is the document with its entities masked or marked, as the model is set to.
        """
        raise NotImplementedError

    def represent(
        self, readings: Sequence[Reading], encoder: DocumentEncoder, pooler: EntityPooler, step: int
    ) -> list[Tensor]:
        """A small tensor for each reading: by default its entities. It may be called twice."""
        vectors = encoder([r.pieces for r in readings], [r.prefix for r in readings])
        return [pooler(v, r.entities) for v, r in zip(vectors, readings, strict=True)]

    def outcome(self, tensors: Sequence[Tensor], targets: Sequence[Any], rng: Random) -> Outcome:
        """The loss of the whole batch, which is never empty."""
        raise NotImplementedError
