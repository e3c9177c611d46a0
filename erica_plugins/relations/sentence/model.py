"""Classifies a head and a tail that are marked in a sentence."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.predictors import Predictor
from allennlp.training.metrics import Metric
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.document import Relation, WordRange
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.markers import insert_markers
from erica_plugins.encoding.pooling import EntityPooler, EntityRanges, MeanPooler
from erica_plugins.encoding.predictor import Json
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.formats.document_json import to_json
from erica_plugins.relations.sentence.labels import NO_RELATION, head_and_tail, undirected
from erica_plugins.tasks.metric import LabelAccuracy
from erica_plugins.tasks.model import TaskModel
from erica_plugins.tasks.predictor import TaskPredictor

_WORDS_BESIDE = 2


@Model.register("sentence_relations")
class SentenceRelationClassifier(TaskModel):
    """A linear layer on the pooled head and tail, concatenated as in pre-training.

    - `context`: adds the means of the sentence, and of the words between and beside the entities.
    """

    default_predictor = "sentence_relations"

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: DocumentEncoder,
        pooler: EntityPooler | None = None,
        metric: Metric | None = None,
        dropout: float = 0.1,
        label_smoothing: float = 0.0,
        context: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, encoder, **kwargs)
        if len(encoder.markers) < 2:
            raise ConfigurationError("a head and a tail need the encoder's marker_pairs to be 2")
        self._context = context
        self.pooler = pooler or MeanPooler()
        self.metric = metric or LabelAccuracy()
        self.dropout = nn.Dropout(dropout)
        size = (8 if context else 2) * encoder.get_output_dim()
        self.classifier = nn.Linear(size, len(self.labels))
        self.loss = nn.CrossEntropyLoss(label_smoothing=label_smoothing)

    @overrides
    def logits(self, examples: Sequence[Any]) -> Sequence[Tensor]:
        marked = [
            insert_markers(
                self.encoder.to_pieces(example.document.word_texts()),
                example.document.entity_ranges(),
                self.encoder.markers,
            )
            for example in examples
        ]
        pieces, entities = zip(*marked, strict=True)
        vectors = self.encoder(pieces)
        pairs = torch.stack(list(map(self.pooler, vectors, entities))).flatten(1)
        if self._context:
            pairs = torch.cat([pairs, torch.stack(list(map(_context, vectors, entities)))], dim=1)
        return self.classifier(self.dropout(pairs))

    @overrides
    def supervise(self, examples: Sequence[Any], logits: Any) -> Tensor:
        gold = [self.class_of(f"{example.place}: relation", example.gold) for example in examples]
        for got, wanted in zip(logits.argmax(1).tolist(), gold, strict=True):
            self.metric(self.labels[got], self.labels[wanted])  # type: ignore[call-arg, arg-type]
        return self.loss(logits, torch.tensor(gold, device=logits.device))

    @overrides
    def answer(self, example: Any, logits: Tensor) -> Json:
        document, scores = example.document, logits.softmax(0).tolist()
        score, label = max(zip(scores, self.labels, strict=True))
        mentions = (mention for entity in document.entities for mention in entity.mentions)
        evidence = tuple(sorted(set(map(document.sentence_index, mentions))))
        name = undirected(label)
        found = Relation(*head_and_tail(label), name, name, score, evidence)
        document = replace(document, relations=() if label in NO_RELATION else (found,))
        all_scores = dict(zip(self.labels, scores, strict=True))
        return to_json(document) | {"label": label, "score": score, "scores": all_scores}


def _context(vectors: DocumentVectors, entities: EntityRanges) -> Tensor:
    """Each part includes the markers beside it, so that none is empty."""
    mentions = [min(ranges) for ranges in entities]
    first, second = sorted(mentions)
    start, last = sorted((first.end - 1, second.start))
    count = len(vectors.bounds) - 1
    parts = [WordRange(0, count), WordRange(start, last + 1)]
    for start, end in mentions:
        parts.append(WordRange(max(start - _WORDS_BESIDE, 0), start + 1))
        parts.append(WordRange(end - 1, min(end + _WORDS_BESIDE, count)))
    return vectors.means(parts).flatten()


@Predictor.register("sentence_relations")
class SentenceRelationPredictor(TaskPredictor):
    model_class = SentenceRelationClassifier
