"""From a document's entities to its relations, and the loss of that."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from torch import Tensor, nn

from erica_plugins.document import Document, Relation
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.partner import Partner
from erica_plugins.encoding.pooling import EntityPooler, MeanPooler
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.modeling.field import ENTITY_TYPES, RELATIONS, labels_of
from erica_plugins.modeling.model import DocumentModel
from erica_plugins.relations.pairs.classifiers import PairClassifier
from erica_plugins.relations.pairs.evidence_finder import EvidenceFinder
from erica_plugins.relations.pairs.features import PairContext, PairFeature
from erica_plugins.relations.pairs.losses import BinaryCrossEntropy, RelationLoss
from erica_plugins.relations.pairs.nearby import with_mentioning_sentences
from erica_plugins.relations.pairs.neighbourhoods import Neighbourhood, neighbourhoods
from erica_plugins.relations.pairs.pruning import PairPruner
from erica_plugins.relations.pairs.rules import RelationRules
from erica_plugins.relations.pairs.signatures import TypeSignatures
from erica_plugins.relations.pairs.targets import pair_targets
from erica_plugins.relations.passages import Passages

# A relation with this logit and no label adds nothing to a loss.
_MASKED_LOGIT = -1e4


class PairModel(DocumentModel):
    """
    - `max_distance`: entities are paired only if two of their mentions are this many words apart
      or fewer.
    - `pairs_per_slice`: how many pairs are scored at once. It changes memory, not results.
    - `evidence`: without it, a pair's evidence is the sentences that mention its entities.
    - `soft_labels`: a training relation that has a `score` counts only that much.
    - `passages`: by default a document is one.
    - `partner`: a small model's encoder, to read beside this one.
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
        passages: Passages | None = None,
        signatures: Lazy[TypeSignatures] | None = None,
        partner: Lazy[Partner] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, encoder, **kwargs)
        self._take_partner(partner)
        self._labels = labels_of(vocab, RELATIONS)
        if not self._labels:
            raise ConfigurationError("the training data holds no relation to learn")
        size, types = self.heads_encoder.get_output_dim(), labels_of(vocab, ENTITY_TYPES)
        features = [part.construct(input_dim=size, types=types) for part in pair_features or ()]
        self.pooler = pooler or MeanPooler()
        if partner and self.pooler.needs_markers:
            raise ConfigurationError("a model with a partner cannot pool markers")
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
        self.signatures = (
            signatures.construct(labels=self._labels, types=types) if signatures else None
        )
        self.passages = passages or Passages()
        self.max_distance = max_distance
        self.pairs_per_slice = pairs_per_slice
        self.soft_labels = soft_labels

    def encode(self, documents: Sequence[Document]) -> list[DocumentVectors]:
        return self.read(lambda encoder: self.passages.encode(encoder, documents))

    def relation_loss(self, document: Document, vectors: DocumentVectors) -> Tensor:
        slices = list(self._slices(document, vectors, prune=False))
        if not slices:
            return vectors.pieces.new_zeros(())
        parts, attentions = zip(*(self._classify(*part) for part in slices), strict=True)
        logits = torch.cat(parts).float()
        targets = pair_targets(
            document,
            [pair for part in slices for pair in _in_document(*part)],
            logits.detach().cpu().numpy(),
            self.vocab.get_token_to_index_vocabulary(RELATIONS),
            self.soft_labels,
        )
        gold, known = (torch.from_numpy(table).to(logits.device) for table in targets[:2])
        unknown = nn.functional.pad(~known, (0, self.loss.extra_logits))
        masked = logits.masked_fill(unknown, _MASKED_LOGIT)
        loss = self.loss(masked, gold if self.soft_labels else gold.bool())
        related, first = gold.amax(1), 0
        is_settled = known.all(1) | (related > 0)
        for (place, pairs), attention in zip(slices, attentions, strict=True):
            own, first = slice(first, first + len(pairs)), first + len(pairs)
            if self.pruner and (settled := is_settled[own]).any():
                loss = loss + self.pruner.loss(place, pairs[settled], related[own][settled])
            shown = {
                n - own.start: s for n, s in targets.evidence.items() if own.start <= n < own.stop
            }
            if self.evidence and (rows := list(shown)):
                wanted = list(shown.values())
                loss = loss + self.evidence.loss(place, pairs[rows], attention[rows], wanted)
        return loss

    def relations(self, document: Document, vectors: DocumentVectors, cut: float) -> list[Relation]:
        """Those that score `cut` or more, unnamed and in no order. Each has its best place."""
        best: dict[tuple[int, int, str], Relation] = {}
        for place, pairs in self._slices(document, vectors, prune=True):
            for triple in self._triples(place, pairs, cut):
                key = triple.head, triple.tail, triple.relation
                if key not in best or (triple.score or 0) > (best[key].score or 0):
                    best[key] = triple
        found = list(best.values())
        if not self.evidence:
            found = with_mentioning_sentences(document, found)
        return [r for r in self.rules(found) if r.score >= cut] if self.rules else found

    def _triples(self, place: Neighbourhood, pairs: Tensor, cut: float) -> Iterator[Relation]:
        logits, attention = self._classify(place, pairs)
        scores = self.loss.scores(logits.float())
        kept = scores >= cut
        if self.signatures:
            kept &= self.signatures(place.types, pairs)
        rows, columns = kept.nonzero(as_tuple=True)
        shown: list[list[int]] = [[]] * len(rows)
        if self.evidence and len(rows):
            shown = self.evidence(place, pairs[rows], attention[rows])
        for pair, column, score, sentences in zip(
            _in_document(place, pairs[rows]),
            columns.tolist(),
            scores[rows, columns].tolist(),
            shown,
            strict=True,
        ):
            yield Relation(*pair, self._labels[column], None, score, tuple(sentences))

    def _slices(
        self, document: Document, vectors: DocumentVectors, prune: bool
    ) -> Iterator[tuple[Neighbourhood, Tensor]]:
        if len(ranges := document.entity_ranges()) < 2:
            return
        entities: Tensor | EntityPooler = self.pooler
        if self.pooler.needs_markers:
            # Markers need the mentions first, so they cost a second pass.
            pieces = self.encoder.to_pieces(document.word_texts())
            (entities,) = self.pool(self.pooler, [pieces], [ranges])
        passages = self.passages(document)
        for place in neighbourhoods(
            document, vectors, ranges, entities, self.max_distance, passages
        ):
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
