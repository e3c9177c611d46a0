"""Feeds our coreference formats to allennlp-models' own `coref` model, the baseline."""

from collections.abc import Iterable
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp_models.coref import ConllCorefReader
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.formats.coref_files import read_labelled_listings


@DatasetReader.register("coreference_stock")
class StockReader(ConllCorefReader):
    """Takes the arguments of allennlp-models' `coref` reader, which reads only OntoNotes."""

    @overrides(check_signature=False)
    def _read(self, file_path: Any) -> Iterable[Instance]:
        return (self.instance_of(one.document) for one in read_labelled_listings(file_path))

    def instance_of(self, document: Document) -> Instance:
        words = document.word_texts()
        sentences = [words[slice(*document.word_range(s))] for s in document.sentences]
        clusters = [[(start, end - 1) for start, end in c] for c in document.entity_ranges()]
        return self.text_to_instance(sentences, None if document.entities is None else clusters)
