"""Reads the examples of a reward model."""

from collections.abc import Iterable
from typing import Any

from allennlp.data import DatasetReader, Instance
from overrides import overrides

from erica_plugins.rewards.examples import Example, read_examples
from erica_plugins.rewards.field import instance_of


@DatasetReader.register("reward_examples")
class ExampleReader(DatasetReader):
    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        return map(self.text_to_instance, read_examples(file_path))

    @overrides(check_signature=False)
    def text_to_instance(self, example: Example) -> Instance:
        return instance_of(example)
