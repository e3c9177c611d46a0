"""Reads labelled documents, in DocRED's format or our own."""

import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.encoding.field import DocumentField
from erica_plugins.errors import InputError
from erica_plugins.files import open_text
from erica_plugins.formats.documents import read_documents


@DatasetReader.register("docred")
class DocredReader(DatasetReader):
    """
    - `fraction`: the share of the documents to keep, such as ERICA's 0.01 and 0.1.
    - `seed`: chooses them. With one seed, a smaller share is part of a larger one.
    - `relation_names`: a JSON object of names for the relations, read if it lies beside the data.
    - `require_labels`: refuse a record without labels, which can neither train nor be scored.
    """

    def __init__(
        self,
        fraction: float = 1.0,
        seed: int = 0,
        relation_names: str = "rel_info.json",
        require_labels: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not 0 < fraction <= 1:
            raise ConfigurationError(f"fraction is {fraction}: it must be above 0 and at most 1")
        self._fraction = fraction
        self._seed = seed
        self._relation_names = relation_names
        self._require_labels = require_labels

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        documents: Iterable[Document] = self._documents(file_path)
        if self._fraction < 1:
            documents = self._partition(list(documents))
        return map(self.text_to_instance, documents)

    @overrides(check_signature=False)
    def text_to_instance(self, document: Document) -> Instance:  # type: ignore[override]
        return Instance({"documents": DocumentField(document)})

    def _documents(self, path: str) -> Iterator[Document]:
        place = None
        for place, document in read_documents(path, self._names_beside(path)):
            if self._require_labels and document.relations is None:
                raise InputError(
                    f"{place}: labels: is missing (in our own JSON, relations); "
                    "give an empty list if the document has none"
                )
            yield document
        if place is None:
            raise InputError(f"{path}: holds no documents")

    def _partition(self, documents: list[Document]) -> list[Document]:
        order = list(range(len(documents)))
        random.Random(self._seed).shuffle(order)
        count = max(1, round(self._fraction * len(documents)))
        return [documents[index] for index in sorted(order[:count])]

    def _names_beside(self, data_path: str) -> dict[str, str]:
        path = Path(data_path).parent / self._relation_names
        if not path.is_file():
            return {}
        with open_text(path) as file:
            try:
                names = json.load(file)
            except json.JSONDecodeError as error:
                raise InputError(f"{path}: not valid JSON ({error})") from None
        if not (isinstance(names, dict) and all(isinstance(n, str) for n in names.values())):
            raise InputError(f"{path}: expected a JSON object from each relation to its name")
        return names
