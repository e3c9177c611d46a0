"""The predictor of a task: its reader parses, and its model answers."""

from collections.abc import Iterator, Sequence
from typing import cast

from allennlp.common.file_utils import cached_path
from allennlp.data import Instance
from overrides import overrides

from erica_plugins.modeling.examples.example import Example, example_of
from erica_plugins.modeling.examples.model import TaskModel
from erica_plugins.modeling.examples.reader import TaskReader
from erica_plugins.modeling.predictor import EncoderPredictor, Json


class TaskPredictor(EncoderPredictor[Example]):
    """Takes raw text, and the data set's own records and files."""

    @property
    def _reader(self) -> TaskReader:
        return cast(TaskReader, self._dataset_reader)

    @overrides(check_signature=False)
    def parse(self, record: object) -> Example:
        return self._reader.parse(record)

    @overrides(check_signature=False)
    def read(self, path: str) -> Iterator[tuple[str, Example]]:
        for example in self._reader.examples(path if path == "-" else cached_path(path)):
            yield example.place, example

    @overrides(check_signature=False)
    def predict_documents(self, documents: Sequence[Example]) -> list[Json]:
        return cast(TaskModel, self._model).predict(documents)

    @overrides
    def predict_batch_instance(self, instances: list[Instance]) -> list[Json]:
        return self.predict_documents([example_of(instance) for instance in instances])

    @overrides
    def _json_to_instance(self, json_dict: Json) -> Instance:
        return self._reader.text_to_instance(self.parse(json_dict))
