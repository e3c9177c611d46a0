"""Reads several data sets as one, each with a weight."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

from allennlp.common import FromParams, Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.modeling.field import document_of


class DocumentChange(Registrable):
    """Makes new training documents from those drawn for an epoch."""

    def __call__(self, documents: Sequence[Document], rng: random.Random) -> list[Document]:
        raise NotImplementedError


@dataclass
class Part(FromParams):
    """
    - `weight`: how many passes over the data an epoch takes. 0.25 is a quarter of its records.
    - `start`: how many passes to skip, so that a later stage begins with unseen records.
    - `reader`: by default the mixture's.
    - `changes`: applied in order, to each epoch's records.
    """

    weight: float = 1.0
    start: float = 0.0
    reader: DatasetReader | None = None
    changes: list[DocumentChange] | None = None

    def __post_init__(self) -> None:
        if min(self.weight, self.start) < 0:
            raise ConfigurationError("the weight and start of a mixture's part cannot be negative")


@DatasetReader.register("mixture")
class MixtureReader(DatasetReader):
    """Its data path is an object from each part's name to a path. A plain path is read plainly.

    Each reading goes on where the last one stopped. AllenNLP's loader reads once, unless it has
    `max_instances_in_memory`.
    """

    def __init__(
        self,
        reader: DatasetReader,
        parts: dict[str, Part] | None = None,
        seed: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.reader = reader
        self._parts = parts or {}
        self._seed = seed
        self._epochs = count()

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        if not isinstance(file_path, Mapping):
            return self._instances(self.reader, file_path)
        if unknown := sorted(self._parts.keys() - file_path.keys()):
            raise ConfigurationError(f"the data path has no file for the part {unknown[0]!r}")
        epoch = next(self._epochs)
        mixed = [one for name in file_path for one in self._drawn(name, file_path[name], epoch)]
        random.Random(f"{self._seed} {epoch}").shuffle(mixed)
        return mixed

    @overrides(check_signature=False)
    def text_to_instance(self, *inputs: Any) -> Instance:
        return self.reader.text_to_instance(*inputs)

    def _drawn(self, name: str, path: Any, epoch: int) -> list[Instance]:
        part = self._parts.get(name, Part())
        instances = list(self._instances(part.reader or self.reader, path)) if part.weight else []
        first, last = (
            round(len(instances) * (part.start + part.weight * n)) for n in (epoch, epoch + 1)
        )
        drawn = list(islice(_passes(instances, random.Random(f"{self._seed} {name}")), first, last))
        if not part.changes:
            return drawn
        documents = list(map(document_of, drawn))
        rng = random.Random(f"{self._seed} {name} {first}")
        for change in part.changes:
            documents = change(documents, rng)
        return list(map((part.reader or self.reader).text_to_instance, documents))

    @staticmethod
    def _instances(reader: DatasetReader, path: Any) -> Iterable[Instance]:
        """All of them: the mixture, not the part, is shared out between processes."""
        return islice(reader._read(path), reader.max_instances)


def _passes(instances: list[Instance], rng: random.Random) -> Iterator[Instance]:
    while instances:
        yield from rng.sample(instances, len(instances))
