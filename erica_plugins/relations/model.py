"""Mentions, entities and relations from one pass of the encoder."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.document import Document, Labelled, Relation
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.pooling import EntityPooler
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.formats.document_json import to_json
from erica_plugins.modeling.field import ENTITY_TYPES, labels_of, relation_names
from erica_plugins.modeling.warm_start import allowing_new_weights
from erica_plugins.relations.entities.found import as_found
from erica_plugins.relations.entities.grouping import MentionGrouper
from erica_plugins.relations.entities.mentions import MentionFinder
from erica_plugins.relations.evaluation.calibration import Calibration
from erica_plugins.relations.evaluation.matching import with_gold_references
from erica_plugins.relations.evaluation.metrics import RelationMetrics, TrainingFacts
from erica_plugins.relations.pairs.classifiers import BilinearClassifier, PairClassifier
from erica_plugins.relations.pairs.losses import RelationLoss
from erica_plugins.relations.pairs.nearby import MAX_DISTANCE
from erica_plugins.relations.pairs.pair_model import PairModel

LOWEST_TUNED_THRESHOLD = 0.02


@Model.register("docred")
class RelationExtractor(PairModel):
    """Takes the settings of `PairModel`, and these.

    - `calibration`: validation fits one for given entities, and one for found entities.
    - `entity_loss_weight`: the weight of finding and grouping mentions, beside relations.
    - `pretrained_file`: an archive of this model to go on from. AllenNLP drops this key when it
      loads the result, so the new archive does not need the old.
    - `allow_new_weights`: that archive may lack parts, or pair features at the end of the list.
    - `found_share`: the share of training documents whose pairs are of the mentions that the
      model finds. Documents whose entities are incomplete always are.
    - `reads_references`: it was trained with pronouns and descriptions among the mentions, so
      `extract` gives it the resolver's.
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
        max_distance: int = MAX_DISTANCE,
        pairs_per_slice: int = 1024,
        entity_loss_weight: float = 1.0,
        pretrained_file: str | None = None,
        calibration: Lazy[Calibration] | None = None,
        allow_new_weights: bool = False,
        found_share: float = 0.0,
        reads_references: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            vocab, encoder, pooler, classifier, loss, max_distance, pairs_per_slice, **kwargs
        )
        self._names = relation_names(vocab)
        size = encoder.get_output_dim()
        types = labels_of(vocab, ENTITY_TYPES)
        self.mention_finder = mention_finder.construct(input_dim=size, types=types)
        self.mention_grouper = mention_grouper.construct(input_dim=size)
        self.calibrations = nn.ModuleList(
            [calibration.construct() for _ in range(2)] if calibration else []
        )
        self._entity_loss_weight = entity_loss_weight
        self._found_share = found_share
        self.reads_references = reads_references
        self.register_buffer("threshold", torch.tensor(0.5))
        self.tunes_threshold = False
        self.tunes_on_raw_text = False
        self.least_threshold = 0.0
        self.training_facts = TrainingFacts()
        self._metrics = RelationMetrics()
        if pretrained_file:
            with allowing_new_weights(self, allow_new_weights):
                self.start_from(pretrained_file)

    @overrides(check_signature=False)
    def forward(self, documents: list[Document]) -> dict[str, Any]:
        if any(document.relations is None for document in documents):
            return {"predictions": [to_json(document) for document in self.annotate(documents)]}
        loss, predictions = self.zero_loss(), []
        for document, vectors in zip(documents, self.encode(documents), strict=True):
            loss = loss + self._document_loss(document, vectors)
            if self.training:
                self._remember(document)
            else:
                predictions.append(self._evaluate(document, vectors))
        entities = sum(len(document.entities or ()) for document in documents)
        return {"loss": loss / max(entities, 1), "predictions": predictions}

    @torch.no_grad()
    @overrides(check_signature=False)
    def annotate(
        self,
        documents: Sequence[Document],
        threshold: float | None = None,
        revise: Callable[[Document], Document] | None = None,
    ) -> list[Document]:
        """Finds the relations of each document, and first its entities if it has none given.

        `revise` may change a document's entities before its relations are scored.
        """
        cut = float(self.threshold) if threshold is None else threshold
        encoded = zip(documents, self.encode(documents), strict=True)
        return [
            self.annotate_encoded(document, vectors, cut, revise=revise)
            for document, vectors in encoded
        ]

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        # Scores are for a whole data set: AllenNLP asks after every batch, and resets at the end.
        if not reset:
            return {}
        if self.training:
            self.training_facts.share_between_processes()
            return {}
        self._metrics.share_between_processes()
        if self.tunes_threshold:
            self._tune()
        threshold = float(self.threshold)
        return {**self._metrics.get_metric(reset, threshold), "threshold": threshold}

    def _tune(self) -> None:
        """Until here, the validation's scores are raw."""
        finds_entities = self.tunes_on_raw_text
        best = self._metrics.best_threshold(LOWEST_TUNED_THRESHOLD, not finds_entities)
        if self.calibrations:
            self._metrics.calibrate(*self.calibrations)
            best = best and self.calibrations[finds_entities](np.array(best)).item()
        if best:
            self.threshold.fill_(max(best, self.least_threshold))

    def _remember(self, document: Document) -> None:
        sure = (r for r in document.relations or () if r.score is None or not self.soft_labels)
        self.training_facts.add(replace(document, relations=tuple(sure)))
        if self.signatures:
            self.signatures.count(document)

    def _document_loss(self, document: Document, vectors: DocumentVectors) -> Tensor:
        loss = vectors.pieces.new_zeros(())
        labelled = document.labelled or Labelled()
        if document.relations or labelled.relations != frozenset():
            paired = document
            wants_found = (
                self.training and self._found_share and random.random() < self._found_share
            )
            if wants_found or labelled.types is not None:
                with torch.no_grad():
                    paired = as_found(document, self.mention_finder.find(document, vectors))
            loss = self.relation_loss(paired, vectors)
        if self._entity_loss_weight:
            for part in (self.mention_finder, self.mention_grouper):
                loss = loss + self._entity_loss_weight * part.loss(document, vectors)
        return loss

    def _evaluate(self, gold: Document, vectors: DocumentVectors) -> dict[str, Any]:
        raw = self.tunes_threshold
        cut = LOWEST_TUNED_THRESHOLD if raw else float(self.threshold)
        given = self.annotate_encoded(gold, vectors, cut, raw)
        found = self.annotate_encoded(
            replace(gold, entities=None),
            vectors,
            cut,
            raw,
            partial(with_gold_references, gold=gold),
        )
        self._metrics(gold, given, found.without_references(), self.training_facts)
        return to_json(given)

    def annotate_encoded(
        self,
        document: Document,
        vectors: DocumentVectors,
        threshold: float,
        raw: bool = False,
        revise: Callable[[Document], Document] | None = None,
    ) -> Document:
        """The relations come highest score first. `raw` scores are not calibrated."""
        finds_entities = document.entities is None
        if finds_entities:
            mentions = self.mention_finder.find(document, vectors)
            entities = self.mention_grouper.group(document, vectors, mentions)
            document = replace(document, entities=entities)
        document = revise(document) if revise else document
        calibration: Any = (
            self.calibrations[finds_entities] if self.calibrations and not raw else None
        )
        found = self.relations(
            document, vectors, calibration.undo(threshold) if calibration else threshold
        )
        scores = np.array([relation.score for relation in found])
        if calibration:
            scores = calibration(scores).clip(min=threshold)  # Rounding may leave one just under.
        relations = (
            Relation(
                r.head,
                r.tail,
                r.relation,
                self._names.get(r.relation, r.relation),
                score,
                r.evidence,
            )
            for score, r in sorted(zip(scores.tolist(), found, strict=True), key=lambda p: -p[0])
        )
        return replace(document, relations=tuple(relations))
