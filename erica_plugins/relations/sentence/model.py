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

from erica_plugins.document import Document, Relation
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.markers import insert_markers
from erica_plugins.encoding.pieces import WordPieces
from erica_plugins.encoding.pooling import EntityPooler, EntityRanges, MeanPooler
from erica_plugins.formats.document_json import to_json
from erica_plugins.modeling.examples.metric import LabelAccuracy
from erica_plugins.modeling.examples.model import TaskModel
from erica_plugins.modeling.examples.predictor import TaskPredictor
from erica_plugins.modeling.predictor import Json
from erica_plugins.relations.sentence.context import CONTEXT_PARTS, with_context
from erica_plugins.relations.sentence.labels import NO_RELATION, head_and_tail, undirected


@Model.register("sentence_relations")
class SentenceRelationClassifier(TaskModel):
    """A classifier of the pooled head and tail, concatenated as in pre-training.

    - `context`: adds the means of the sentence, and of the words between and beside the entities.
    - `hidden_dim`: adds a hidden layer of this size.
    - `markers`: with `false` the entities get none, for an encoder that has learned without.
    - `marker_words`: a word to put around the head, and one for the tail, such as "@" and "#".
      Unlike new markers they need no training, and so no backward pass under the adapters.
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
        hidden_dim: int | None = None,
        markers: bool = True,
        marker_words: tuple[str, str] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, encoder, **kwargs)
        self._marker_ids = encoder.markers
        if marker_words:
            self._marker_ids = [(ids[-1], ids[-1]) for ids in encoder.to_pieces(marker_words)]
        if markers and len(self._marker_ids) < 2:
            raise ConfigurationError("a head and a tail need the encoder's marker_pairs to be 2")
        self._context = context
        self._markers = markers
        self.pooler = pooler or MeanPooler()
        self.metric = metric or LabelAccuracy()
        self.dropout = nn.Dropout(dropout)
        size = (CONTEXT_PARTS if context else 2) * encoder.get_output_dim()
        self.hidden = nn.Sequential()
        if hidden_dim:
            self.hidden.extend([nn.Linear(size, hidden_dim), nn.GELU(), nn.Dropout(dropout / 2)])
        self.classifier = nn.Linear(hidden_dim or size, len(self.labels))
        self.loss = nn.CrossEntropyLoss(label_smoothing=label_smoothing)

    @overrides
    def logits(self, examples: Sequence[Any]) -> Sequence[Tensor]:
        pieces, entities = zip(*(self._input(e.document) for e in examples), strict=True)
        vectors = self.encoder(pieces)
        pairs = list(map(self.pooler, vectors, entities))
        if self._context:
            pairs = list(map(with_context, pairs, vectors, entities))
        return self.classifier(self.hidden(self.dropout(torch.stack(pairs).flatten(1))))

    def _input(self, document: Document) -> tuple[WordPieces, EntityRanges]:
        plain = self.encoder.to_pieces(document.word_texts()), document.entity_ranges()
        return insert_markers(*plain, self._marker_ids) if self._markers else plain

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


@Predictor.register("sentence_relations")
class SentenceRelationPredictor(TaskPredictor):
    model_class = SentenceRelationClassifier
