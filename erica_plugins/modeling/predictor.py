"""What the plugin's predictors have in common."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, ClassVar, Generic, TypeVar, cast

import torch
from allennlp.common.file_utils import cached_path
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor
from more_itertools import chunked
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.formats.inputs import is_document_file, read_inputs
from erica_plugins.formats.language import warn_unless_english
from erica_plugins.formats.records import read_records
from erica_plugins.formats.spreadsheet import Columns
from erica_plugins.modeling.field import document_of, instance_of
from erica_plugins.modeling.model import DocumentModel
from erica_plugins.parallel.overlap import overlapped

Json = dict[str, Any]
Parsed = TypeVar("Parsed")

# On several cores a batch goes in parts, so that the heads of one overlap the encoder of another.
_PARTS = 8
_LEAST_PART = 2


class RecordPredictor(Predictor, Generic[Parsed]):
    """Parses records, with errors that name them, and predicts on those. Threads may share one."""

    model_class: ClassVar[type[Model]] = Model

    def __init__(self, model: Model, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        if not isinstance(model, self.model_class):
            raise InputError(f"{type(self).__name__} cannot use a {type(model).__name__} model")

    def parse(self, record: object) -> Parsed:
        raise NotImplementedError

    def predict_documents(self, documents: Sequence[Parsed]) -> list[Json]:
        raise NotImplementedError

    def read(self, path: str) -> Iterator[tuple[str, Parsed]]:
        """Yields each parsed record of an input file, after its place for messages."""
        return self._parse_all(read_records(path if path == "-" else cached_path(path)))

    def read_input(self, path: str, columns: Columns) -> Iterator[tuple[str, Parsed]]:
        """What `allennlp predict` reads from a file: its records, unless the model takes more."""
        return self.read(path)

    def _parse_all(self, records: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Parsed]]:
        for place, record in records:
            with located(place):
                document = self.parse(record)
            yield place, document

    def dump_file(self, outputs: Iterable[Json]) -> Iterator[str]:
        """The text of an output file, piece by piece."""
        return map(self.dump_line, outputs)

    @overrides
    def predict_json(self, inputs: Json) -> Json:
        return self.predict_documents([self.parse(inputs)])[0]

    @overrides
    def predict_batch_json(self, inputs: list[Json]) -> list[Json]:
        return self.predict_documents(list(self._parsed(inputs)))

    def _parsed(self, inputs: list[Json]) -> Iterator[Parsed]:
        for index, record in enumerate(inputs):
            with located(f"record {index + 1} of the batch (index {index})"):
                document = self.parse(record)
            yield document

    @overrides
    def predict_instance(self, instance: Instance) -> Json:
        return self.predict_batch_instance([instance])[0]


class EncoderPredictor(RecordPredictor[Parsed]):
    """For the models on the shared encoder."""

    model_class: ClassVar[type[Model]] = DocumentModel

    def __init__(self, model: Model, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        if frozen:
            cast(DocumentModel, model).encoder.merge_adapters()

    def predict(self, text: str) -> Json:
        return self.predict_json({"text": text})

    @overrides
    def predict_batch_json(self, inputs: list[Json]) -> list[Json]:
        if len(inputs) <= _LEAST_PART or self.cuda_device >= 0 or torch.get_num_threads() == 1:
            return super().predict_batch_json(inputs)
        parts = chunked(self._parsed(inputs), max(_LEAST_PART, len(inputs) // _PARTS))
        return list(chain.from_iterable(overlapped(self.predict_documents, parts)))


class DocumentPredictor(EncoderPredictor[Document]):
    """For the models that annotate whole documents."""

    @overrides(check_signature=False)
    def read(self, path: str) -> Iterator[tuple[str, Document]]:
        return self._parse_all(read_inputs(path)) if path == "-" else super().read(path)

    @overrides(check_signature=False)
    def read_input(self, path: str, columns: Columns) -> Iterator[tuple[str, Document]]:
        is_users = is_document_file(path) or (path == "-" and any(columns))
        documents = self._parse_all(read_inputs(path, columns)) if is_users else self.read(path)
        for place, document in documents:
            warn_unless_english(place, document.text)
            yield place, document

    @overrides
    def predict_batch_instance(self, instances: list[Instance]) -> list[Json]:
        return self.predict_documents([document_of(instance) for instance in instances])

    @overrides
    def _json_to_instance(self, json_dict: Json) -> Instance:
        return instance_of(self.parse(json_dict))
