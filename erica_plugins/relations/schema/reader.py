"""Reads a user's labelled documents for the heads for named labels."""

import random
from collections.abc import Iterable
from typing import Any

from allennlp.data import DatasetReader, Instance
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.modeling.field import DocumentField, document_of
from erica_plugins.modeling.mixture import DocumentChange
from erica_plugins.relations.reader import DocredReader
from erica_plugins.relations.schema.own import OWN_NAMESPACES


class OwnLabelsField(DocumentField):
    """Counts its labels apart from those that the classifiers have."""

    __slots__: list[str] = []
    namespaces = OWN_NAMESPACES


@DatasetReader.register("own_labels")
class OwnLabelsReader(DocredReader):
    """Takes the settings of `docred`. Each of `copies` makes one more copy of the documents."""

    def __init__(self, copies: list[DocumentChange] | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._copies = copies or []

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        documents, rng = list(map(document_of, super()._read(file_path))), random.Random(self._seed)
        copies = [
            copy
            for change in self._copies
            for copy in change(rng.sample(documents, len(documents)), rng)
        ]
        return map(self.text_to_instance, documents + copies)

    @overrides(check_signature=False)
    def text_to_instance(self, document: Document) -> Instance:
        return Instance({"documents": OwnLabelsField(document)})
