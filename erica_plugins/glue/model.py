"""A linear layer on the `[CLS]` vector of one text or two."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.training.metrics import Metric
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.pieces import WordPieces
from erica_plugins.glue.metrics import Correlations
from erica_plugins.glue.reader import GlueExample
from erica_plugins.glue.tasks import HIGHEST_SCORE
from erica_plugins.modeling.examples.metric import LabelAccuracy
from erica_plugins.modeling.examples.model import TaskModel
from erica_plugins.modeling.predictor import Json


@Model.register("glue_classifier")
class GlueClassifier(TaskModel):
    default_predictor = "glue"
    metric: Any

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: DocumentEncoder,
        metric: Metric | None = None,
        dropout: float = 0.1,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, encoder, **kwargs)
        self.metric = metric or (LabelAccuracy() if self.labels else Correlations())
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(encoder.get_output_dim(), len(self.labels) or 1)

    @overrides
    def logits(self, examples: Sequence[Any]) -> Sequence[Tensor]:
        vectors = self.encoder(list(map(self._pieces, examples)), segments=True)
        return self.output(self.dropout(torch.stack([text.start for text in vectors])))

    @overrides
    def supervise(self, examples: Sequence[Any], logits: Any) -> Tensor:
        gold = [self.class_of(f"{example.place}: label", example.gold) for example in examples]
        for got, example in zip(logits.argmax(1).tolist(), examples, strict=True):
            self.metric(self.labels[got], example.gold)
        return nn.functional.cross_entropy(logits, torch.tensor(gold, device=logits.device))

    @overrides
    def answer(self, example: Any, logits: Tensor) -> Json:
        scores = dict(zip(self.labels, logits.softmax(0).tolist(), strict=True))
        label = max(scores, key=scores.__getitem__)
        return _identity(example) | {"label": label, "score": scores[label], "scores": scores}

    def _pieces(self, example: GlueExample) -> WordPieces:
        to_pieces = self.encoder.to_pieces
        pieces = to_pieces(example.document.word_texts() or [""])
        if example.second is None:
            return pieces
        return [*pieces, [to_pieces.separator_id], *to_pieces(example.second.word_texts())]


@Model.register("glue_regressor")
class GlueRegressor(GlueClassifier):
    """STS-B's score, from 0 to 5. The layer gives its distance from the middle of that scale."""

    @overrides
    def supervise(self, examples: Sequence[Any], logits: Any) -> Tensor:
        scores = logits[:, 0] + HIGHEST_SCORE / 2
        gold = scores.new_tensor([example.gold for example in examples])
        self.metric(scores.clamp(0, HIGHEST_SCORE), gold)
        return nn.functional.mse_loss(scores, gold)

    @overrides
    def answer(self, example: Any, logits: Tensor) -> Json:
        score = (logits + HIGHEST_SCORE / 2).clamp(0, HIGHEST_SCORE).item()
        return _identity(example) | {"score": score}


def _identity(example: GlueExample) -> Json:
    return {} if example.document.id is None else {"id": example.document.id}
