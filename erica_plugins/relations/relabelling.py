"""Completes a data set's labels with a model's, for a set that misses many true facts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from allennlp.data import DatasetReader
from allennlp.models import Model
from allennlp.predictors import Predictor
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.errors import InputError
from erica_plugins.formats.document_json import to_json
from erica_plugins.modeling.predictor import Json
from erica_plugins.relations.evaluation.scoring import gold_facts
from erica_plugins.relations.model import RelationExtractor
from erica_plugins.relations.predictor import RelationPredictor


@Predictor.register("relabel")
class Relabeller(RelationPredictor):
    """Gives training documents: their own labels, then the model's others, which have scores."""

    def __init__(
        self, model: Model, dataset_reader: DatasetReader, threshold: float = 0.03, **kwargs: Any
    ) -> None:
        super().__init__(model, dataset_reader, threshold=threshold, **kwargs)

    @overrides(check_signature=False)
    def parse(self, record: object) -> Document:
        document = super().parse(record)
        if document.relations is None:
            raise InputError("labels: is missing, so there is nothing to complete")
        return document

    @overrides(check_signature=False)
    def predict_documents(self, documents: Sequence[Document]) -> list[Json]:
        model = cast(RelationExtractor, self._model)
        outputs = []
        for gold, found in zip(documents, model.annotate(documents, self._threshold), strict=True):
            known = gold_facts(gold)
            added = (
                replace(r, evidence=())
                for r in found.relations or ()
                if (r.head, r.tail, r.relation) not in known
            )
            completed = replace(gold, relations=(*(gold.relations or ()), *added))
            outputs.append(to_json(completed, with_words=True))
        return outputs
