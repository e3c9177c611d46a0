"""The resolver: mentions, then coarse and fine antecedents, one window at a time."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.coref.antecedents import AntecedentScorer, Links
from erica_plugins.coref.decoding import BestCluster, Choice, ClusterDecoder
from erica_plugins.coref.memory import carried_forward
from erica_plugins.coref.mentions import MentionProposer
from erica_plugins.coref.metrics import CorefMetrics, GapMetrics
from erica_plugins.coref.passages import Passage, passages
from erica_plugins.coref.reader import DEFAULT_SCHEME
from erica_plugins.document import Document, WordRange
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.errors import InputError
from erica_plugins.formats.clusters import PronounQuestion, with_clusters
from erica_plugins.modeling.antecedents import antecedent_loss
from erica_plugins.modeling.field import GENRES, SCHEMES, labels_of
from erica_plugins.modeling.model import DocumentModel
from erica_plugins.text.naming import with_names


@Model.register("coarse_to_fine")
class CorefResolver(DocumentModel):
    """
    - `window`: how many words are resolved together.
    - `carried_mentions`: how many mentions of earlier windows can still be antecedents.
    - `singleton_schemes`: the schemes whose output has clusters of one mention.
    - `word_dropout`: the share of words that the encoder sees masked in training.
    - `genre_dropout`: how often training hides the genre, which users seldom give.
    - `coarse_loss_weight`: trains the coarse scores on their own too, over all antecedents.
    - `pretrained_file`: an archive of this model to go on from.
    """

    default_predictor = "coreference"

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: DocumentEncoder,
        mention_proposer: Lazy[MentionProposer] = Lazy(MentionProposer),  # noqa: B008
        antecedent_scorer: Lazy[AntecedentScorer] = Lazy(AntecedentScorer),  # noqa: B008
        decoder: ClusterDecoder | None = None,
        window: int = 2400,
        carried_mentions: int = 400,
        singleton_schemes: list[str] | None = None,
        dropout: float = 0.2,
        word_dropout: float = 0.0,
        genre_dropout: float = 0.5,
        mention_loss_weight: float = 1.0,
        coarse_loss_weight: float = 0.3,
        pretrained_file: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, encoder, **kwargs)
        if window < 1:
            raise ConfigurationError(f"window is {window}: it must be at least 1")
        self.schemes = labels_of(vocab, SCHEMES) or [DEFAULT_SCHEME]
        self.genres = labels_of(vocab, GENRES)
        self.mention_proposer = mention_proposer.construct(
            input_dim=encoder.get_output_dim(), num_schemes=len(self.schemes)
        )
        self.antecedent_scorer = antecedent_scorer.construct(
            input_dim=self.mention_proposer.output_dim, num_genres=len(self.genres)
        )
        self.window = window
        self.carried_mentions = carried_mentions
        self.singleton_schemes = ["litbank"] if singleton_schemes is None else singleton_schemes
        self.decoder = decoder or BestCluster()
        self._dropout = nn.Dropout(dropout)
        self._word_dropout = word_dropout
        self._genre_dropout = genre_dropout
        self._mention_loss_weight = mention_loss_weight
        self._coarse_loss_weight = coarse_loss_weight
        self._metrics = CorefMetrics()
        self._gap_metrics = GapMetrics()
        if pretrained_file:
            self.start_from(pretrained_file)

    @overrides(check_signature=False)
    def forward(
        self, documents: list[Document], questions: list[PronounQuestion | None] | None = None
    ) -> dict[str, Any]:
        loss, predictions, unlabelled = self.zero_loss(), [], []
        for document, question in zip(documents, questions or [None] * len(documents), strict=True):
            if self.training and document.entities is None:
                unlabelled.append(document)  # For a callback such as `policy_gradient`.
                continue
            gold = _cluster_numbers(document)
            choices: list[Choice] = []
            for links, mention_loss in self._read(document, gold):
                if document.entities is not None:
                    loss = loss + self._mention_loss_weight * mention_loss
                    loss = loss + self._link_loss(links, gold)
                if not self.training:
                    choices += links.choices()
            if not self.training:
                found = self.resolve(document, choices)
                predictions.append(found.entity_ranges())
                if question:
                    self._gap_metrics(question, found)
                elif document.entities is not None:
                    self._metrics(document, found)
        words = sum(len(document.words) for document in documents)
        return {"loss": loss / max(words, 1), "word_ranges": predictions, "unlabelled": unlabelled}

    @torch.no_grad()
    @overrides(check_signature=False)
    def annotate(
        self, documents: Sequence[Document], singletons: bool | None = None
    ) -> list[Document]:
        """Each document with its clusters as entities. `singletons` overrides its scheme's way."""
        return [
            self.resolve(d, [c for links in self.links(d) for c in links.choices()], singletons)
            for d in documents
        ]

    def links(self, document: Document) -> Iterator[Links]:
        """Each window's distribution over antecedents, with gradients unless they are off."""
        return (links for links, _ in self._read(document, {}))

    def resolve(
        self, document: Document, choices: Sequence[Choice], singletons: bool | None = None
    ) -> Document:
        if singletons is None:
            singletons = self.scheme_of(document) in self.singleton_schemes
        clusters = self.decoder(choices, singletons)
        return with_names(with_clusters(replace(document, relations=None), clusters))

    def scheme_of(self, document: Document) -> str:
        if document.scheme is None:
            return DEFAULT_SCHEME if DEFAULT_SCHEME in self.schemes else self.schemes[0]
        if document.scheme not in self.schemes:
            known = ", ".join(sorted(self.schemes))
            raise InputError(f"scheme: is {document.scheme!r}, and this model knows {known}")
        return document.scheme

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        if self.training or not reset:
            return {}
        clusters, gap = self._metrics.get_metric(reset), self._gap_metrics.get_metric(reset)
        return gap if gap and not any(clusters.values()) else clusters | gap

    def _read(
        self, document: Document, gold: Mapping[WordRange, int]
    ) -> Iterator[tuple[Links, Tensor]]:
        """Each window's links, and its mention loss."""
        scheme = self.schemes.index(self.scheme_of(document))
        genre = self.genres.index(document.genre) + 1 if document.genre in self.genres else 0
        if self.training and random.random() < self._genre_dropout:
            genre = 0
        links: Links | None = None
        for passage in passages(document, self.window):
            mentions, loss = self.mention_proposer(passage, self._encode(passage), scheme, gold)
            own = len(mentions.candidates)
            if own:
                if links is not None:
                    mentions = carried_forward(links, self.carried_mentions).then(mentions)
                links = self.antecedent_scorer(mentions, len(mentions.candidates) - own, genre)
                assert links is not None
                yield links, loss

    def _encode(self, passage: Passage) -> Tensor:
        pieces = self.encoder.to_pieces(passage.words)
        if self.training:
            mask = [self.encoder.to_pieces.mask_id]
            pieces = [mask if random.random() < self._word_dropout else ids for ids in pieces]
        return self._dropout(self.encoder([pieces])[0].words)

    def _link_loss(self, links: Links, gold: Mapping[WordRange, int]) -> Tensor:
        clusters = links.antecedents.new_tensor(
            [gold.get(candidate.words, -1) for candidate in links.mentions.candidates]
        )
        own = clusters[links.first :, None]
        is_right = (own == clusters) & (own >= 0) & links.coarse.isfinite()
        fine = antecedent_loss(links.scores, is_right.gather(1, links.antecedents))
        return fine + self._coarse_loss_weight * antecedent_loss(links.coarse, is_right)


def _cluster_numbers(document: Document) -> dict[WordRange, int]:
    """A span that is in two clusters counts in the first."""
    clusters = list(enumerate(document.entity_ranges()))
    return {words: number for number, ranges in reversed(clusters) for words in ranges}
