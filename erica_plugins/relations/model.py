"""Mentions, entities and relations from one pass of the encoder."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from overrides import overrides
from torch import Tensor

from erica_plugins.document import Document, Relation
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.field import ENTITY_TYPES, RELATIONS, labels_of, relation_names
from erica_plugins.encoding.markers import insert_markers
from erica_plugins.encoding.model import DocumentModel
from erica_plugins.encoding.pooling import EntityPooler, MeanPooler
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.formats.document_json import to_json
from erica_plugins.relations.classifiers import BilinearClassifier, PairClassifier
from erica_plugins.relations.grouping import MentionGrouper
from erica_plugins.relations.losses import BinaryCrossEntropy, RelationLoss
from erica_plugins.relations.mentions import MentionFinder
from erica_plugins.relations.metrics import RelationMetrics, TrainingFacts
from erica_plugins.relations.pairs import evidence, nearby_pairs
from erica_plugins.relations.scoring import gold_facts

LOWEST_TUNED_THRESHOLD = 0.02


@Model.register("docred")
class RelationExtractor(DocumentModel):
    """
    - `max_distance`: entities are paired only if two of their mentions are this many words apart
      or fewer.
    - `pairs_per_slice`: how many pairs are scored at once. It changes memory, not results.
    - `entity_loss_weight`: the weight of finding and grouping mentions, beside relations.
    - `pretrained_file`: an archive of this model to go on from. AllenNLP drops this key when it
      loads the result, so the new archive does not need the old.
    """

    default_predictor = "relations"
    threshold: Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: DocumentEncoder,
        pooler: EntityPooler | None = None,
        classifier: Lazy[PairClassifier] = Lazy(BilinearClassifier),  # noqa: B008
        loss: RelationLoss | None = None,
        mention_finder: Lazy[MentionFinder] = Lazy(MentionFinder),  # noqa: B008
        mention_grouper: Lazy[MentionGrouper] = Lazy(MentionGrouper),  # noqa: B008
        max_distance: int = 256,
        pairs_per_slice: int = 1024,
        entity_loss_weight: float = 1.0,
        pretrained_file: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, encoder, **kwargs)
        self._labels = labels_of(vocab, RELATIONS)
        if not self._labels:
            raise ConfigurationError("the training data holds no relation to learn")
        self._names = relation_names(vocab)
        size = encoder.get_output_dim()
        types = labels_of(vocab, ENTITY_TYPES)
        self.mention_finder = mention_finder.construct(input_dim=size, types=types)
        self.mention_grouper = mention_grouper.construct(input_dim=size)
        self.pooler = pooler or MeanPooler()
        self.classifier = classifier.construct(input_dim=size, num_relations=len(self._labels))
        self.loss = loss or BinaryCrossEntropy()
        self.max_distance = max_distance
        self.pairs_per_slice = pairs_per_slice
        self._entity_loss_weight = entity_loss_weight
        self.register_buffer("threshold", torch.tensor(0.5))
        self.tunes_threshold = False
        self.training_facts = TrainingFacts()
        self._metrics = RelationMetrics()
        if pretrained_file:
            self.start_from(pretrained_file)

    @overrides(check_signature=False)
    def forward(self, documents: list[Document]) -> dict[str, Any]:
        if any(document.relations is None for document in documents):
            return {"predictions": [to_json(document) for document in self.annotate(documents)]}
        loss, predictions = self.zero_loss(), []
        for document, vectors in zip(documents, self.encoder.encode(documents), strict=True):
            loss = loss + self._document_loss(document, vectors)
            if self.training:
                self.training_facts.add(document)
            else:
                predictions.append(self._evaluate(document, vectors))
        entities = sum(len(document.entities or ()) for document in documents)
        return {"loss": loss / max(entities, 1), "predictions": predictions}

    @torch.no_grad()
    @overrides(check_signature=False)
    def annotate(
        self, documents: Sequence[Document], threshold: float | None = None
    ) -> list[Document]:
        """Finds the relations of each document, and first its entities if it has none given."""
        cut = float(self.threshold) if threshold is None else threshold
        results = []
        for document, vectors in zip(documents, self.encoder.encode(documents), strict=True):
            if document.entities is None:
                document = self._with_entities(document, vectors)
            results.append(self._with_relations(document, vectors, cut))
        return results

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        # Scores are for a whole data set: AllenNLP asks after every batch, and resets at the end.
        if not reset:
            return {}
        if self.training:
            self.training_facts.share_between_processes()
            return {}
        self._metrics.share_between_processes()
        if self.tunes_threshold and (best := self._metrics.best_threshold(LOWEST_TUNED_THRESHOLD)):
            self.threshold.fill_(best)
        threshold = float(self.threshold)
        return {**self._metrics.get_metric(reset, threshold), "threshold": threshold}

    def _pair_logits(
        self, document: Document, vectors: DocumentVectors
    ) -> Iterator[tuple[Tensor, Tensor]]:
        """Slices of pairs, (pairs, 2), with their logits, (pairs, relations)."""
        ranges = document.entity_ranges()
        pairs = torch.from_numpy(nearby_pairs(ranges, self.max_distance)).to(vectors.pieces.device)
        if len(pairs):
            if self.pooler.needs_markers:
                # Markers need the mentions first, so they cost a second pass.
                rng = random.Random(random.random() if self.training else 0)
                pieces = self.encoder.to_pieces(document.word_texts())
                pieces, ranges = insert_markers(pieces, ranges, self.encoder.markers, rng)
                (vectors,) = self.encoder([pieces])
            entities = self.pooler(vectors, ranges)
            for part in pairs.split(self.pairs_per_slice):
                yield part, self.classifier(entities, part)

    def _document_loss(self, document: Document, vectors: DocumentVectors) -> Tensor:
        size, columns = len(document.entities or ()), len(self._labels)
        index = self.vocab.get_token_to_index_vocabulary(RELATIONS)
        facts = vectors.bounds.new_tensor(
            [(h * size + t) * columns + index[r] for h, t, r in gold_facts(document) if r in index]
        )
        loss = vectors.pieces.new_zeros(())
        for pairs, logits in self._pair_logits(document, vectors):
            rows = (pairs[:, 0] * size + pairs[:, 1]) * columns
            cells = rows[:, None] + torch.arange(columns, device=rows.device)
            loss = loss + self.loss(logits, torch.isin(cells, facts))
        if self._entity_loss_weight:
            for part in (self.mention_finder, self.mention_grouper):
                loss = loss + self._entity_loss_weight * part.loss(document, vectors)
        return loss

    def _evaluate(self, gold: Document, vectors: DocumentVectors) -> dict[str, Any]:
        threshold = float(self.threshold)
        cut = LOWEST_TUNED_THRESHOLD if self.tunes_threshold else threshold
        given = self._with_relations(gold, vectors, cut)
        found = self._with_relations(self._with_entities(gold, vectors), vectors, cut)
        self._metrics(gold, given, found, self.training_facts)
        return to_json(given)

    def _with_entities(self, document: Document, vectors: DocumentVectors) -> Document:
        mentions = self.mention_finder.find(document, vectors)
        return replace(document, entities=self.mention_grouper.group(document, vectors, mentions))

    def _with_relations(
        self, document: Document, vectors: DocumentVectors, threshold: float
    ) -> Document:
        """The relations come highest score first."""
        sentences = [
            sorted({document.sentence_index(mention) for mention in entity.mentions})
            for entity in document.entities or ()
        ]
        relations = []
        for pairs, logits in self._pair_logits(document, vectors):
            scores = self.loss.scores(logits)
            rows, columns = (scores >= threshold).nonzero(as_tuple=True)
            for (head, tail), column, score in zip(
                pairs[rows].tolist(), columns.tolist(), scores[rows, columns].tolist(), strict=True
            ):
                label = self._labels[column]
                name = self._names.get(label, label)
                support = evidence(sentences[head], sentences[tail])
                relations.append(Relation(head, tail, label, name, score, support))
        return replace(document, relations=tuple(sorted(relations, key=lambda r: -(r.score or 0))))
