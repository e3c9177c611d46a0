"""The resolver: mentions, then coarse and fine antecedents, one window at a time."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress, count
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.coref.aliases import with_namings
from erica_plugins.coref.antecedents import AntecedentScorer, Links
from erica_plugins.coref.choices import Choice
from erica_plugins.coref.confidence import Calibration
from erica_plugins.coref.cues import WordCues, leaving_out_cues
from erica_plugins.coref.decoding import BestCluster, ClusterDecoder
from erica_plugins.coref.labels import ClusterLabels, listed_kinds
from erica_plugins.coref.loss import link_loss
from erica_plugins.coref.memory import carried_forward
from erica_plugins.coref.mentions import MentionProposer, Mentions
from erica_plugins.coref.metrics import CorefMetrics, GapMetrics
from erica_plugins.coref.passages import Passage, passages
from erica_plugins.coref.reader import DEFAULT_SCHEME
from erica_plugins.coref.traits import Traits, best_type
from erica_plugins.document import Document, WordRange
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.partner import Partner
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.errors import InputError
from erica_plugins.formats.clusters import PronounQuestion, with_clusters
from erica_plugins.modeling.field import GENRES, SCHEMES, labels_of
from erica_plugins.modeling.model import DocumentModel
from erica_plugins.modeling.warm_start import allowing_new_weights
from erica_plugins.text.naming import with_names

_TRAIT_LOSS_WEIGHT = 0.3
_WORDS_PER_MENTION = 4
# Coarse scores that have a loss of their own are log-odds, and no finer one lifts these.
_HOPELESS = -8.0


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
    - `new_weights`: that archive may lack parts of this model, such as its cues.
    - `cues`: also use word shapes, first names, repetition, prominence and learned agreement.
    - `entity_types`: with `cues`, the types to learn from the entities that have one of them.
    - `pronoun_loss_weight`: how much the link of "he", "she", "it" or "they" counts.
    - `calibration`: turns the chance of each link into its mention's score.
    - `partner`: a small model's encoder, to read beside this one.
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
        cues: bool = False,
        entity_types: list[str] | None = None,
        pronoun_loss_weight: float = 1.0,
        new_weights: bool = False,
        calibration: Calibration | None = None,
        partner: Lazy[Partner] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, encoder, **kwargs)
        self._take_partner(partner)
        if window < 1:
            raise ConfigurationError(f"window is {window}: it must be at least 1")
        if entity_types and not cues:
            raise ConfigurationError("entity_types needs cues: true")
        self.schemes = labels_of(vocab, SCHEMES) or [DEFAULT_SCHEME]
        self.genres = labels_of(vocab, GENRES)
        size = self.heads_encoder.get_output_dim()
        self.mention_proposer = mention_proposer.construct(
            input_dim=size, num_schemes=len(self.schemes)
        )
        self.antecedent_scorer = antecedent_scorer.construct(
            input_dim=self.mention_proposer.output_dim,
            num_genres=len(self.genres),
            cues=cues,
            lowest_coarse_score=_HOPELESS if coarse_loss_weight else -torch.inf,
        )
        self.word_cues = WordCues(size) if cues else None
        self.traits = Traits(self.mention_proposer.output_dim, entity_types or ()) if cues else None
        self.window = window
        self.carried_mentions = carried_mentions
        self.singleton_schemes = ["litbank"] if singleton_schemes is None else singleton_schemes
        self.decoder = decoder or BestCluster()
        self.calibration = calibration or Calibration()
        self._dropout = nn.Dropout(dropout)
        self._word_dropout = word_dropout
        self._genre_dropout = genre_dropout
        self._mention_loss_weight = mention_loss_weight
        self._coarse_loss_weight = coarse_loss_weight
        self._pronoun_loss_weight = pronoun_loss_weight
        self._metrics = CorefMetrics()
        self._gap_metrics = GapMetrics()
        if pretrained_file:
            with allowing_new_weights(self, new_weights), leaving_out_cues(self, not cues):
                self.start_from(pretrained_file)

    @overrides(check_signature=False)
    def forward(
        self, documents: list[Document], questions: list[PronounQuestion | None] | None = None
    ) -> dict[str, Any]:
        if self.training:
            # A callback such as `policy_gradient` learns from the unlabelled ones.
            unlabelled = [document for document in documents if document.entities is None]
            loss = self._training_loss([d for d in documents if d.entities is not None])
            return {"loss": loss, "word_ranges": [], "unlabelled": unlabelled}
        loss, predictions = self.zero_loss(), []
        for document, question in zip(documents, questions or [None] * len(documents), strict=True):
            labels = ClusterLabels.of(document)
            choices: list[Choice] = []
            for links, mention_loss in self._read(document, labels):
                if document.entities is not None:
                    loss = loss + self._loss(document, labels, links, mention_loss)
                choices += self.choices_of(links)
            found = self.resolve(document, choices)
            predictions.append(found.entity_ranges())
            if question:
                self._gap_metrics(question, found)
            elif document.entities is not None:
                self._metrics(document, found)
        return {"loss": loss / _size(documents), "word_ranges": predictions, "unlabelled": []}

    @torch.no_grad()
    @overrides(check_signature=False)
    def annotate(
        self, documents: Sequence[Document], singletons: bool | None = None
    ) -> list[Document]:
        """Each document with its clusters as entities. `singletons` overrides its scheme's way.

        Entities whose grouping is not `labelled` give the mentions, which are then only clustered.
        """
        return [
            self.resolve(document, self.choices(document), singletons) for document in documents
        ]

    def choices(self, document: Document) -> list[Choice]:
        return [choice for links in self.links(document) for choice in self.choices_of(links)]

    def links(self, document: Document) -> Iterator[Links]:
        """Each window's distribution over antecedents, with gradients unless they are off."""
        windows = self._read(document, ClusterLabels(()), given=_given_mentions(document))
        return (links for links, _ in windows)

    def rescored(self, document: Document, links: Links, scorer: AntecedentScorer) -> Links:
        """The links that another scorer gives the same mentions."""
        genre, pronouns = self._genre_of(document), self._pronouns(links.mentions)
        return scorer(links.mentions, links.first, genre, pronouns)

    def resolve(
        self, document: Document, choices: Sequence[Choice], singletons: bool | None = None
    ) -> Document:
        if singletons is None:
            is_usual = self.scheme_of(document) in self.singleton_schemes
            singletons = is_usual or _given_mentions(document) is not None
        types = self.traits.types if self.traits else []
        choices = with_namings(document, choices, types)
        choice_at = {choice.candidate.words: choice for choice in choices}
        clusters = self.decoder(choices, singletons)
        found = with_clusters(replace(document, relations=None, labelled=None), clusters)
        members = ([choice_at[words] for words in cluster] for cluster in clusters)
        entities = tuple(
            replace(entity, type=best_type(own, types), scores=self.calibration(own))
            for entity, own in zip(found.entities or (), members, strict=True)
        )
        return with_names(replace(found, entities=entities))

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

    def choices_of(self, links: Links) -> list[Choice]:
        if self.traits is None:
            return links.choices()
        types = self.traits(links.mentions.vectors[links.first :])[1].tolist()
        return [c.knowing(types=tuple(t)) for c, t in zip(links.choices(), types, strict=True)]

    def _genre_of(self, document: Document) -> int:
        return self.genres.index(document.genre) + 1 if document.genre in self.genres else 0

    def _pronouns(self, mentions: Mentions) -> Tensor | None:
        return self.traits(mentions.vectors)[0].detach().exp() if self.traits else None

    def _training_loss(self, documents: list[Document]) -> Tensor:
        """The encoder reads all documents at once, which is faster for short ones."""
        windows = [list(passages(document, self.window)) for document in documents]
        flat = list(chain.from_iterable(windows))
        encoded = self._encode(flat)
        vectors = iter(list(map(self._words, flat, encoded)))
        loss = self.zero_loss()
        for document, own in zip(documents, windows, strict=True):
            labels = ClusterLabels.of(document)
            for links, mention_loss in self._read(
                document, labels, zip(own, vectors, strict=False)
            ):
                loss = loss + self._loss(document, labels, links, mention_loss)
        return loss / _size(documents) + self.imitation_loss(encoded)

    def _read(
        self,
        document: Document,
        labels: ClusterLabels,
        encoded: Iterable[tuple[Passage, Tensor]] | None = None,
        given: list[WordRange] | None = None,
    ) -> Iterator[tuple[Links, Tensor]]:
        """Each window's links, and its mention loss."""
        scheme = self.schemes.index(self.scheme_of(document))
        genre = self._genre_of(document)
        if self.training and random.random() < self._genre_dropout:
            genre = 0
        if encoded is None:
            windows = passages(document, self.window)
            encoded = ((p, self._words(p, *self._encode([p]))) for p in windows)
        links: Links | None = None
        for passage, words in encoded:
            if given is None:
                mentions, loss = self.mention_proposer(passage, words, scheme, labels)
            else:
                mentions = self.mention_proposer.given(passage, words, scheme, given)
                loss = words.new_zeros(())
            if own := len(mentions.candidates):
                if links is not None:
                    mentions = carried_forward(links, self.carried_mentions).then(mentions)
                first = len(mentions.candidates) - own
                links = self.antecedent_scorer(mentions, first, genre, self._pronouns(mentions))
                assert links is not None
                yield links, loss

    def _encode(self, windows: list[Passage]) -> list[DocumentVectors]:
        masked = [
            [self.training and random.random() < self._word_dropout for _ in passage.words]
            for passage in windows
        ]

        def vectors_from(encoder: DocumentEncoder) -> list[DocumentVectors]:
            texts = [encoder.to_pieces(passage.words) for passage in windows]
            for pieces, hidden in zip(texts, masked, strict=True):
                for word in compress(count(), hidden):
                    pieces[word] = [encoder.to_pieces.mask_id]
            return encoder(texts)

        return self.read(vectors_from) if windows else []

    def _words(self, passage: Passage, vectors: DocumentVectors) -> Tensor:
        words = self._dropout(vectors.words)
        return self.word_cues(passage, words) if self.word_cues else words

    def _loss(
        self, document: Document, labels: ClusterLabels, links: Links, mention_loss: Tensor
    ) -> Tensor:
        candidates, _, vectors = links.mentions
        clusters = links.antecedents.new_tensor([labels[c.words] for c in candidates])
        loss = self._mention_loss_weight * mention_loss
        loss = loss + link_loss(
            links, clusters, self._coarse_loss_weight, self._pronoun_loss_weight
        )
        if self.traits:
            own = slice(links.first, None)
            loss = loss + _TRAIT_LOSS_WEIGHT * self.traits.loss(
                document, vectors[own], clusters[own]
            )
        return loss


def _given_mentions(document: Document) -> list[WordRange] | None:
    if document.entities is None or document.labelled is None or document.labelled.grouping:
        return None
    return sorted(set(chain.from_iterable(document.entity_ranges())))


def _size(documents: Sequence[Document]) -> int:
    """The words that the labels cover, so that a batch with few labels still moves the weights."""
    sizes = (
        len(d.words)
        if listed_kinds(d) is None
        else _WORDS_PER_MENTION * sum(len(entity.mentions) for entity in d.entities or ())
        for d in documents
    )
    return max(1, sum(sizes))
