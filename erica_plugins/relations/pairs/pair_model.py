"""From a document's entities to its relations, and the loss of that."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from torch import Tensor, nn

from erica_plugins.document import Document, Relation
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.pooling import EntityPooler, MeanPooler
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.modeling.field import ENTITY_TYPES, RELATIONS, labels_of
from erica_plugins.modeling.model import DocumentModel
from erica_plugins.relations.pairs.classifiers import PairClassifier
from erica_plugins.relations.pairs.evidence import EvidenceFinder
from erica_plugins.relations.pairs.features import PairContext, PairFeature
from erica_plugins.relations.pairs.losses import BinaryCrossEntropy, RelationLoss
from erica_plugins.relations.pairs.nearby import evidence as mentioning_sentences
from erica_plugins.relations.pairs.neighbourhoods import Neighbourhood, neighbourhoods
from erica_plugins.relations.pairs.pruning import PairPruner
from erica_plugins.relations.pairs.rules import RelationRules


class PairModel(DocumentModel):
    """
    - `max_distance`: entities are paired only if two of their mentions are this many words apart
      or fewer.
    - `pairs_per_slice`: how many pairs are scored at once. It changes memory, not results.
    - `evidence`: without it, a pair's evidence is the sentences that mention its entities.
    - `soft_labels`: a training relation that has a `score` counts only that much.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: DocumentEncoder,
        pooler: EntityPooler | None,
        classifier: Lazy[PairClassifier],
        loss: RelationLoss | None,
        max_distance: int,
        pairs_per_slice: int,
        pair_features: list[Lazy[PairFeature]] | None = None,
        pruner: Lazy[PairPruner] | None = None,
        evidence: EvidenceFinder | None = None,
        rules: Lazy[RelationRules] | None = None,
        soft_labels: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, encoder, **kwargs)
        self._labels = labels_of(vocab, RELATIONS)
        if not self._labels:
            raise ConfigurationError("the training data holds no relation to learn")
        size, types = encoder.get_output_dim(), labels_of(vocab, ENTITY_TYPES)
        features = [part.construct(input_dim=size, types=types) for part in pair_features or ()]
        self.pooler = pooler or MeanPooler()
        self.pair_features = nn.ModuleList(features)
        self.loss = loss or BinaryCrossEntropy()
        self.classifier = classifier.construct(
            input_dim=size,
            num_relations=len(self._labels) + self.loss.extra_logits,
            feature_dim=sum(feature.output_dim for feature in features),
        )
        if features and not self.classifier.takes_features:
            raise ConfigurationError("pair_features need a classifier such as grouped_bilinear")
        if evidence and not any(isinstance(feature, PairContext) for feature in features):
            raise ConfigurationError("evidence needs context among the pair_features")
        self.evidence = evidence
        self.pruner = pruner.construct(input_dim=size) if pruner else None
        self.rules = rules.construct(labels=self._labels) if rules else None
        self.max_distance = max_distance
        self.pairs_per_slice = pairs_per_slice
        self.soft_labels = soft_labels

    def relation_loss(self, document: Document, vectors: DocumentVectors) -> Tensor:
        index = self.vocab.get_token_to_index_vocabulary(RELATIONS)
        labelled = defaultdict(list)
        for relation in document.relations or ():
            if relation.relation in index:
                labelled[relation.head, relation.tail].append(relation)
        loss = vectors.pieces.new_zeros(())
        for place, pairs in self._slices(document, vectors, prune=False):
            logits, attention = self._classify(place, pairs)
            gold = torch.zeros(len(pairs), len(index))
            shown: defaultdict[int, set[int]] = defaultdict(set)
            for row, pair in enumerate(_in_document(place, pairs)):
                for relation in labelled.get(pair, ()):
                    score = relation.score if self.soft_labels else None
                    gold[row, index[relation.relation]] = 1 if score is None else score
                    if relation.evidence:
                        shown[row].update(relation.evidence)
            gold = gold.clamp(0, 1).to(logits.device)
            loss = loss + self.loss(logits, gold if self.soft_labels else gold.bool())
            if self.pruner:
                loss = loss + self.pruner.loss(place, pairs, gold.amax(1))
            if self.evidence and (rows := list(shown)):
                wanted = list(shown.values())
                loss = loss + self.evidence.loss(place, pairs[rows], attention[rows], wanted)
        return loss

    def relations(self, document: Document, vectors: DocumentVectors, cut: float) -> list[Relation]:
        """Those that score `cut` or more, unnamed and in no order."""
        found = []
        for place, pairs in self._slices(document, vectors, prune=True):
            logits, attention = self._classify(place, pairs)
            scores = self.loss.scores(logits)
            rows, columns = (scores >= cut).nonzero(as_tuple=True)
            shown: list[list[int]] = [[]] * len(rows)
            if self.evidence and len(rows):
                shown = self.evidence(place, pairs[rows], attention[rows])
            found += [
                Relation(*pair, self._labels[column], None, score, tuple(sentences))
                for pair, column, score, sentences in zip(
                    _in_document(place, pairs[rows]),
                    columns.tolist(),
                    scores[rows, columns].tolist(),
                    shown,
                    strict=True,
                )
            ]
        if not self.evidence:
            found = _with_mentioning_sentences(document, found)
        return [r for r in self.rules(found) if r.score >= cut] if self.rules else found

    def _slices(
        self, document: Document, vectors: DocumentVectors, prune: bool
    ) -> Iterator[tuple[Neighbourhood, Tensor]]:
        if len(ranges := document.entity_ranges()) < 2:
            return
        if self.pooler.needs_markers:
            # Markers need the mentions first, so they cost a second pass.
            pieces = self.encoder.to_pieces(document.word_texts())
            (entities,) = self.pool(self.pooler, [pieces], [ranges])
        else:
            entities = self.pooler(vectors, ranges)
        for place in neighbourhoods(document, vectors, ranges, entities, self.max_distance):
            for pairs in place.pairs.split(self.pairs_per_slice):
                kept = self.pruner.kept(place, pairs) if prune and self.pruner else pairs
                if len(kept):
                    yield place, kept

    def _classify(self, place: Neighbourhood, pairs: Tensor) -> tuple[Tensor, Any]:
        """The logits, (pairs, relations), and the attention of `context`, if it is a feature."""
        if not self.pair_features:
            return self.classifier(place.entities, pairs), None
        vectors, attentions = zip(*(part(place, pairs) for part in self.pair_features), strict=True)
        attention = next((found for found in attentions if found is not None), None)
        return self.classifier(place.entities, pairs, torch.cat(vectors, dim=1)), attention


def _in_document(place: Neighbourhood, pairs: Tensor) -> list[tuple[int, int]]:
    return [(place.members[head], place.members[tail]) for head, tail in pairs.tolist()]


def _with_mentioning_sentences(document: Document, relations: Sequence[Relation]) -> list[Relation]:
    sentences = [
        sorted({document.sentence_index(mention) for mention in entity.mentions})
        for entity in document.entities or ()
    ]
    return [
        replace(r, evidence=mentioning_sentences(sentences[r.head], sentences[r.tail]))
        for r in relations
    ]
