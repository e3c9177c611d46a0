"""Reads labelled documents, in DocRED's format or our own."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from allennlp.data import DatasetReader, Instance
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.errors import InputError
from erica_plugins.formats.documents import read_labelled_documents
from erica_plugins.formats.records import read_json
from erica_plugins.modeling.field import instance_of
from erica_plugins.modeling.partitions import checked_fraction, partition


@DatasetReader.register("docred")
class DocredReader(DatasetReader):
    """
    - `fraction`: the share of the documents to keep, such as ERICA's 0.01 and 0.1.
    - `seed`: chooses them. With one seed, a smaller share is part of a larger one.
    - `relation_names`: a JSON object of names for the relations, read if it lies beside the data.
    """

    def __init__(
        self,
        fraction: float = 1.0,
        seed: int = 0,
        relation_names: str = "rel_info.json",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._fraction = checked_fraction(fraction)
        self._seed = seed
        self._relation_names = relation_names

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        labelled = read_labelled_documents(file_path, self._names_beside(file_path))
        documents: Iterable[Document] = (document for _, document in labelled)
        if self._fraction < 1:
            documents = partition(list(documents), self._fraction, self._seed)
        return map(self.text_to_instance, documents)

    @overrides(check_signature=False)
    def text_to_instance(self, document: Document) -> Instance:
        return instance_of(document)

    def _names_beside(self, data_path: str) -> dict[str, str]:
        path = Path(data_path).parent / self._relation_names
        if not path.is_file():
            return {}
        names = read_json(path)
        if not (isinstance(names, dict) and all(isinstance(n, str) for n in names.values())):
            raise InputError(f"{path}: expected a JSON object from each relation to its name")
        return names
