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
from erica_plugins.errors import InputError
from erica_plugins.formats.document_json import to_json
from erica_plugins.formats.schema import Schema, read_schema
from erica_plugins.modeling.field import ENTITY_TYPES, labels_of, relation_names
from erica_plugins.modeling.warm_start import allowing_new_weights
from erica_plugins.relations.entities.found import as_found
from erica_plugins.relations.entities.grouping import MentionGrouper
from erica_plugins.relations.entities.mentions import MentionFinder
from erica_plugins.relations.evaluation.calibration import Calibration, Tuning
from erica_plugins.relations.evaluation.matching import with_gold_references
from erica_plugins.relations.evaluation.metrics import RelationMetrics, TrainingFacts
from erica_plugins.relations.pairs.classifiers import BilinearClassifier, PairClassifier
from erica_plugins.relations.pairs.losses import RelationLoss
from erica_plugins.relations.pairs.nearby import MAX_DISTANCE
from erica_plugins.relations.pairs.pair_model import PairModel
from erica_plugins.relations.schema.choice import Choice, Offer

LOWEST_TUNED_THRESHOLD = 0.02
NAMED_HEADS = "named."
"""How the weights of the heads for named labels begin."""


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
    - `schema`: the types and relations to give, as a dict or the path of a JSON file.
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
        schema: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            vocab, encoder, pooler, classifier, loss, max_distance, pairs_per_slice, **kwargs
        )
        self._names = relation_names(vocab)
        size = self.heads_encoder.get_output_dim()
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
        self.tuning: Tuning | None = None
        self.choice = None if schema is None else self._choice_of(read_schema(schema))
        self.training_facts = TrainingFacts()
        self._metrics = RelationMetrics()
        if pretrained_file:
            with allowing_new_weights(self, allow_new_weights):
                self.start_from(pretrained_file, spare=(NAMED_HEADS,))

    def lowest_threshold(self) -> float:
        """The score under which no triple is given, by default."""
        return float(self.threshold)

    def relation_names(self) -> dict[str, str]:
        """The name to show for each relation."""
        return self.choice.relation_names() if self.choice else self._names

    def _offers(self) -> tuple[Offer, Offer]:
        types = {name: name for name in labels_of(self.vocab, ENTITY_TYPES)}
        return Offer(types), Offer({key: self._names.get(key, key) for key in self._labels})

    def _choice_of(self, schema: Schema) -> Choice:
        choice = Choice(schema, *self._offers())
        for key, split in (("entities", choice.types), ("relations", choice.relations)):
            if split.named:
                raise InputError(
                    f"{schema.source}: {key}: this model was not trained on "
                    f"{split.named[0].name!r}, and has no heads for new labels"
                )
        return choice

    @overrides(check_signature=False)
    def forward(self, documents: list[Document]) -> dict[str, Any]:
        if any(document.relations is None for document in documents):
            return {"predictions": [to_json(document) for document in self.annotate(documents)]}
        loss, predictions = self.zero_loss(), []
        encoded = self.encode(documents)
        for document, vectors in zip(documents, encoded, strict=True):
            loss = loss + self._document_loss(document, vectors)
            if self.training:
                self._remember(document)
            else:
                predictions.append(self._evaluate(document, vectors))
        entities = sum(len(document.entities or ()) for document in documents)
        loss = loss / max(entities, 1) + self.imitation_loss(encoded)
        return {"loss": loss, "predictions": predictions}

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
        encoded = zip(documents, self.encode(documents), strict=True)
        return [
            self.annotate_encoded(document, vectors, threshold, revise=revise)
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
        if self.tuning:
            self._tune(self.tuning)
        threshold = self.lowest_threshold()
        return {**self._metrics.get_metric(reset, threshold), "threshold": threshold}

    def _tuned_part(self) -> Any:
        """What has the `calibrations` and the `threshold` that validation fits."""
        return self

    def _tune(self, tuning: Tuning) -> None:
        """Until here, scores are raw."""
        tuned = self._tuned_part()
        calibrations = tuned.calibrations
        best = self._metrics.best_threshold(LOWEST_TUNED_THRESHOLD, not tuning.on_raw_text)
        if calibrations:
            self._metrics.calibrate(*calibrations)
            best = best and calibrations[tuning.on_raw_text](np.array(best)).item()
        if best:
            tuned.threshold.fill_(max(best, tuning.at_least))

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
        gold = self.choice.as_gold(gold) if self.choice else gold
        raw = self.tuning is not None
        cut = LOWEST_TUNED_THRESHOLD if raw else None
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
        threshold: float | None,
        raw: bool = False,
        revise: Callable[[Document], Document] | None = None,
    ) -> Document:
        """The relations come highest score first. `raw` scores are not calibrated."""
        finds_entities = document.entities is None
        if finds_entities:
            mentions = self.mention_finder.find(document, vectors)
            entities = self.mention_grouper.group(document, vectors, mentions)
            chosen = self.choice.chosen(entities) if self.choice else entities
            document = replace(document, entities=chosen)
        document = revise(document) if revise else document
        triples = self._known_triples(document, vectors, threshold, raw, finds_entities)
        return self._with_triples(
            document, triples, self.choice, threshold == 0 and not finds_entities
        )

    def _known_triples(
        self,
        document: Document,
        vectors: DocumentVectors,
        threshold: float | None,
        raw: bool,
        are_found: bool,
    ) -> list[Relation]:
        if self.choice:
            if not self.choice.relations.known:
                return []
            entities = document.entities or ()
            retyped = (replace(e, type=self.choice.classifier_type(e.type)) for e in entities)
            document = replace(document, entities=tuple(retyped))
        calibration = self.calibrations[are_found] if self.calibrations and not raw else None
        cut = float(self.threshold) if threshold is None else threshold
        found = calibrated(partial(self.relations, document, vectors), cut, calibration)
        return self.choice.renamed(found) if self.choice else found

    def _with_triples(
        self, document: Document, triples: list[Relation], choice: Choice | None, lists_all: bool
    ) -> Document:
        names = choice.relation_names() if choice else self._names
        if choice:
            triples += choice.unscored(document, triples) if lists_all else []
            triples = choice.fitting(document, triples)
        relations = (
            Relation(
                r.head, r.tail, r.relation, names.get(r.relation, r.relation), r.score, r.evidence
            )
            for r in sorted(triples, key=lambda triple: -(triple.score or 0))
        )
        return replace(document, relations=tuple(relations))


def calibrated(
    find: Callable[[float], list[Relation]], cut: float, calibration: Any
) -> list[Relation]:
    """`find` gives the triples whose raw score reaches its argument."""
    if calibration is None:
        return find(cut)
    found = find(calibration.undo(cut))
    # Rounding may leave one just under.
    scores = calibration(np.array([triple.score for triple in found])).clip(min=cut).tolist()
    return [replace(triple, score=score) for triple, score in zip(found, scores, strict=True)]
