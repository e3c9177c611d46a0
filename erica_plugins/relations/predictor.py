"""Predictors for the relation model: our JSON, or DocRED's submission format."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from allennlp.data import DatasetReader
from allennlp.models import Model
from allennlp.predictors import Predictor
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.errors import InputError
from erica_plugins.formats.document_json import to_json
from erica_plugins.formats.documents import parse_document
from erica_plugins.modeling.predictor import DocumentPredictor, Json
from erica_plugins.relations.model import RelationExtractor


@Predictor.register("relations")
class RelationPredictor(DocumentPredictor):
    """`threshold` replaces the one that the archive holds."""

    model_class = RelationExtractor

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        threshold: float | None = None,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        if threshold is not None and not (type(threshold) in (int, float) and 0 <= threshold <= 1):
            raise InputError(f"threshold: expected a number from 0 to 1, got {threshold!r}")
        self._threshold = threshold

    @overrides(check_signature=False)
    def parse(self, record: object) -> Document:
        return parse_document(record)

    @overrides(check_signature=False)
    def predict_documents(self, documents: Sequence[Document]) -> list[Json]:
        model = cast(RelationExtractor, self._model)
        return [self._output(document) for document in model.annotate(documents, self._threshold)]

    def _output(self, document: Document) -> Json:
        return to_json(document)


@Predictor.register("docred_submission")
class SubmissionPredictor(RelationPredictor):
    """Each document gives `{"facts": [...]}`. An output file is one array of all the facts."""

    @overrides(check_signature=False)
    def parse(self, record: object) -> Document:
        document = super().parse(record)
        if document.title is None or document.entities is None:
            field = "title" if document.title is None else "vertexSet"
            raise InputError(f"{field}: is missing, and DocRED's submission format needs it")
        return document

    @overrides
    def dump_file(self, outputs: Iterable[Json]) -> Iterator[str]:
        yield "["
        for index, fact in enumerate(fact for output in outputs for fact in output["facts"]):
            yield ("," if index else "") + "\n" + json.dumps(fact)
        yield "\n]\n"

    @overrides
    def _output(self, document: Document) -> Json:
        facts = [
            {
                "title": document.title,
                "h_idx": relation.head,
                "t_idx": relation.tail,
                "r": relation.relation,
                "evidence": list(relation.evidence),
                "score": relation.score,
            }
            for relation in document.relations or ()
        ]
        return {"facts": facts}
