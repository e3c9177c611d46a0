"""Scores antecedents: all of them cheaply, then the best with a feed-forward network."""

from typing import NamedTuple

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from allennlp.modules import GatedSum
from torch import Tensor, nn

from erica_plugins.coref.choices import Choice
from erica_plugins.coref.features import NUM_CUES, NUM_FEATURES, pair_cues, pair_features
from erica_plugins.coref.mentions import Mentions
from erica_plugins.text.phrases import Kind

# In likely mentions: 0, 1, 2, 3, 4, 5 to 7, 8 to 15, and so on.
_DISTANCE_BUCKETS = (0, 1, 2, 3, 4, 7, 15, 31, 63)
_NEGLIGIBLE = -6.0
_PAIRS_PER_SLICE = 2560


class Links(NamedTuple):
    """The antecedent scores of one window. Having no antecedent scores 0."""

    mentions: Mentions
    """Those carried from earlier windows, and then the window's own."""
    first: int
    """The index of the first of its own. The tensors have a row for each from there on."""
    coarse: Tensor
    """Shape: (own, mentions); minus infinity where the column is not the earlier."""
    antecedents: Tensor
    """Indexes into `mentions`. Shape: (own, kept)"""
    scores: Tensor
    """Shape: (own, kept); minus infinity where there are too few earlier mentions."""

    def log_probabilities(self) -> Tensor:
        """Column 0 is no antecedent, and column j + 1 is `antecedents[:, j]`."""
        return nn.functional.pad(self.scores, (1, 0)).log_softmax(1)

    def choices(self) -> list[Choice]:
        """The scores as plain data, less those too low to matter."""
        candidates = self.mentions.candidates
        scores, order = self.scores.sort(dim=1, descending=True, stable=True)
        rows = zip(
            candidates[self.first :],
            self.mentions.scores[self.first :].tolist(),
            self.antecedents.gather(1, order).tolist(),
            scores.tolist(),
            (scores > _NEGLIGIBLE).sum(1).tolist(),
            strict=True,
        )
        return [
            Choice(candidate, score, [(candidates[ranked[n]], values[n]) for n in range(count)])
            for candidate, score, ranked, values, count in rows
        ]


class _Pairs(NamedTuple):
    """The pairs to score finely. Every shape starts with (pairs,)."""

    anaphors: Tensor
    """Counted from the window's first own mention."""
    antecedents: Tensor
    features: Tensor
    distances: Tensor
    kinds: Tensor


def _pairs(
    mentions: Mentions, first: int, anaphors: Tensor, antecedents: Tensor, features: list[Tensor]
) -> _Pairs:
    likely = (mentions.scores > 0).cumsum(0)
    between = likely[first + anaphors] - likely[antecedents]
    distances = torch.bucketize(between, between.new_tensor(_DISTANCE_BUCKETS))
    kinds = antecedents.new_tensor([c.phrase.kind for c in mentions.candidates])
    both_kinds = kinds[first + anaphors] * len(Kind) + kinds[antecedents]
    cells = anaphors * len(kinds) + antecedents
    chosen = torch.stack([feature.take(cells).float() for feature in features], dim=1)
    return _Pairs(anaphors, antecedents, chosen, distances, both_kinds)


class AntecedentScorer(nn.Module, FromParams):
    """With an `inference_order` above 1, each mention is mixed with its expected antecedent.

    In prediction, a pair whose coarse score is not above `lowest_coarse_score` gets no finer one.
    """

    def __init__(
        self,
        input_dim: int,
        num_genres: int,
        max_antecedents: int = 40,
        hidden_dim: int = 192,
        inference_order: int = 1,
        cues: bool = False,
        lowest_coarse_score: float = -torch.inf,
    ) -> None:
        super().__init__()
        if min(inference_order, max_antecedents) < 1:
            raise ConfigurationError("inference_order and max_antecedents must be at least 1")
        self._max_antecedents = max_antecedents
        self._inference_order = inference_order
        self._lowest_coarse_score = lowest_coarse_score
        self.bilinear = nn.Linear(input_dim, input_dim)
        self.feature_weights = nn.Linear(input_dim, NUM_FEATURES)
        self.anaphor = nn.Linear(input_dim, 2 * hidden_dim)
        self.antecedent = nn.Linear(input_dim, 2 * hidden_dim)
        self.combine = nn.Linear(hidden_dim, hidden_dim)
        self.features = nn.Linear(NUM_FEATURES, hidden_dim, bias=False)
        self.distance = nn.Embedding(len(_DISTANCE_BUCKETS) + 1, hidden_dim)
        self.kinds = nn.Embedding(len(Kind) ** 2, hidden_dim)
        self.genre = nn.Embedding(num_genres + 1, hidden_dim)
        self.output = nn.Linear(hidden_dim, 1)
        self.gate = GatedSum(input_dim) if inference_order > 1 else None
        self.cue_weights = nn.Linear(input_dim, NUM_CUES) if cues else None
        self.cues = nn.Linear(NUM_CUES, hidden_dim, bias=False) if cues else None
        # A feature that the training data lacks, such as speakers, then changes nothing.
        seeing = (self.feature_weights, self.features, self.cue_weights, self.cues)
        for layer in filter(None, (*seeing, self.distance, self.kinds, self.genre)):
            for parameter in layer.parameters():
                nn.init.zeros_(parameter)

    def forward(
        self, mentions: Mentions, first: int, genre: int, pronouns: Tensor | None = None
    ) -> Links:
        """`genre` is 0 if it is unknown. A scorer with cues needs `pronouns`, from `Traits`."""
        vectors = mentions.vectors
        features = pair_features(mentions.candidates, first, vectors.device)
        if pronouns is not None:
            features += pair_cues(mentions.candidates, first, pronouns)
        coarse = self._coarse(mentions, first, features)
        kept, antecedents = coarse.topk(min(self._max_antecedents, len(vectors)), dim=1)
        is_learning = self.training or torch.is_grad_enabled()
        wanted = kept > (-torch.inf if is_learning else self._lowest_coarse_score)
        pairs = _pairs(mentions, first, wanted.nonzero()[:, 0], antecedents[wanted], features)

        def scored(vectors: Tensor) -> Tensor:
            fine = self._fine(vectors, first, pairs, genre)
            return kept + fine.new_zeros(kept.shape).masked_scatter(wanted, fine)

        scores = scored(vectors)
        for _ in range(self._inference_order - 1):
            vectors = self._refine(vectors, first, antecedents, scores)
            scores = scored(vectors)
        return Links(mentions, first, coarse, antecedents, scores)

    def _coarse(self, mentions: Mentions, first: int, features: list[Tensor]) -> Tensor:
        # As log-probabilities, so that being a very clear mention is no reason to be linked.
        scores, vectors = nn.functional.logsigmoid(mentions.scores), mentions.vectors
        own = vectors[first:]
        similarity = self.bilinear(own) @ vectors.T / own.shape[1] ** 0.5
        # Each mention weighs the features its own way: a name its spelling, a pronoun distance.
        weights = self.feature_weights(own).split(1, dim=1)
        if self.cue_weights:
            weights += self.cue_weights(own).split(1, dim=1)
        seen = sum(weight * feature for weight, feature in zip(weights, features, strict=True))
        order = torch.arange(len(vectors), device=vectors.device)
        total = scores[first:, None] + scores + similarity + seen
        return total.masked_fill(order[first:, None] <= order, -torch.inf)

    def _fine(self, vectors: Tensor, first: int, pairs: _Pairs, genre: int) -> Tensor:
        """In slices, since the hidden layer of all pairs would be most of the model's memory."""
        as_anaphor, as_antecedent = self.anaphor(vectors[first:]), self.antecedent(vectors)
        columns = (column.split(_PAIRS_PER_SLICE) for column in pairs)
        feature_table = torch.cat([x.weight.T for x in (self.features, self.cues) if x])
        scores = []
        for anaphors, antecedents, features, distances, kinds in zip(*columns, strict=True):
            own, own_factor = nn.functional.embedding(anaphors, as_anaphor).chunk(2, dim=1)
            other, other_factor = nn.functional.embedding(antecedents, as_antecedent).chunk(2, 1)
            seen = features @ feature_table + self.distance(distances) + self.kinds(kinds)
            hidden = self.combine(own_factor * other_factor) + own + other + seen
            scores.append(self.output((hidden + self.genre.weight[genre]).relu())[:, 0])
        return torch.cat(scores)

    def _refine(self, vectors: Tensor, first: int, antecedents: Tensor, scores: Tensor) -> Tensor:
        assert self.gate is not None
        own = vectors[first:]
        shares = nn.functional.pad(scores, (1, 0)).softmax(1)
        expected = shares[:, :1] * own + nn.functional.embedding_bag(
            antecedents, vectors, mode="sum", per_sample_weights=shares[:, 1:].contiguous()
        )
        return torch.cat([vectors[:first], self.gate(own, expected)])
