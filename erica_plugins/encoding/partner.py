"""Joins a large encoder to a trained small one, so that the small model's heads serve both."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import torch
from allennlp.common import FromParams, Lazy
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from erica_plugins.archives.encoder_digest import PARTNER_FOLDER
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.encoding.windowed import WindowedEncoder

_RIDGE = 300.0


@dataclass(frozen=True, kw_only=True)
class BlendedVectors(DocumentVectors):
    """Its pieces are the partner's."""

    of_partner: DocumentVectors
    projected: Tensor
    """The words of the model's own encoder, in the partner's space. Shape: (words, hidden)"""


class Projection(nn.Module):
    """A linear map of standardised inputs: a few of RoBERTa's channels dwarf the others."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, input_dim: int, output_dim: int) -> None:
        super().__init__()
        self.linear = nn.Linear(input_dim, output_dim)
        self.register_buffer("mean", torch.zeros(input_dim))
        self.register_buffer("deviation", torch.ones(input_dim))

    def forward(self, rows: Tensor) -> Tensor:
        return self.linear(self._standardised(rows))

    @torch.no_grad()
    def fit(self, rows: Tensor, targets: Tensor) -> None:
        """Ridge regression."""
        self.mean.copy_(rows.mean(0))
        self.deviation.copy_(rows.std(0, correction=0).clamp(min=1e-4))
        inputs, centre = self._standardised(rows), targets.mean(0)
        gram = inputs.T @ inputs + _RIDGE * torch.eye(inputs.shape[1], device=rows.device)
        self.linear.weight.copy_(torch.linalg.solve(gram, inputs.T @ (targets - centre)).T)
        self.linear.bias.copy_(centre)

    def _standardised(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) / self.deviation


class Partner(nn.Module, FromParams):
    """The heads read a weighted mean of two vectors of each word: the partner's, and a projection
    of the one from the model's own encoder.

    - `encoder`: the small model's. It does not train, and runs as the one that it is `beside`.
    - `share`: the weight of the model's own encoder. In training each document draws one from
      here to 1, so that it also learns to do without the partner.
    - `imitation_weight`: of a loss that draws the projection to the partner's vectors. They say
      far more about each word than labels do, so a short run learns more.
    """

    def __init__(
        self,
        encoder: Lazy[DocumentEncoder],
        beside: WindowedEncoder,
        share: float = 0.5,
        imitation_weight: float = 0.0,
        serialization_dir: str | None = None,
    ) -> None:
        super().__init__()
        if not 0 <= share <= 1:
            raise ConfigurationError(f"share is {share}: it must be from 0 to 1")
        self.encoder: DocumentEncoder = encoder.construct(
            serialization_dir=serialization_dir and str(Path(serialization_dir, PARTNER_FOLDER)),
            frozen=True,
            tuned=beside.tuned,
            reduced_precision=beside.reduced_precision,
        )
        self.projection = Projection(beside.get_output_dim(), self.encoder.get_output_dim())
        self.share = share
        self._imitation_weight = imitation_weight

    def forward(self, own: DocumentVectors, partners: DocumentVectors) -> BlendedVectors:
        projected = self.projection(own.words)
        share = random.uniform(self.share, 1) if self.training else self.share
        spread = projected.repeat_interleave(partners.bounds.diff(), dim=0)
        pieces = partners.pieces.lerp(spread, share)
        return BlendedVectors(pieces, partners.bounds, of_partner=partners, projected=projected)

    def imitation_loss(self, documents: Iterable[DocumentVectors]) -> Tensor:
        pairs = []
        for vectors in documents:
            assert isinstance(vectors, BlendedVectors)
            pairs.append((vectors.projected, vectors.of_partner.words))
        return self._imitation_weight * relative_error(pairs)


def relative_error(pairs: Iterable[tuple[Tensor, Tensor]]) -> Tensor:
    """The squared distance of vectors from their targets, as a share of the targets' square."""
    error = total = torch.zeros(())
    for found, target in pairs:
        error = error + (found - target).square().sum()
        total = total + target.square().sum()
    return error / total.clamp(min=1)
