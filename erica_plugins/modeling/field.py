"""Carries a `Document` through AllenNLP's data loaders."""

import json
from typing import Any, ClassVar, cast

from allennlp.data import Field, Instance, Vocabulary
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.formats.document_json import to_json

# AllenNLP adds no padding or unknown entry to a namespace that ends in "labels".
ENTITY_TYPES = "entity_labels"
RELATIONS = "relation_labels"
RELATION_NAMES = "relation_name_labels"
GENRES = "genre_labels"
SCHEMES = "scheme_labels"
UNTYPED = "ENTITY"


class PlainField(Field):
    """Makes no tensor: the model gets a list of the values themselves."""

    __slots__: list[str] = []

    def value(self) -> Any:
        raise NotImplementedError

    @overrides
    def get_padding_lengths(self) -> dict[str, int]:
        return {}

    @overrides(check_signature=False)
    def as_tensor(self, padding_lengths: dict[str, int]) -> Any:
        return self.value()

    @overrides(check_signature=False)
    def batch_tensors(self, tensor_list: list[Any]) -> Any:
        return tensor_list


class DocumentField(PlainField):
    """Hands the model the document itself, so that the encoder is named in one place only."""

    __slots__ = ["document"]
    namespaces: ClassVar[tuple[str, str, str]] = ENTITY_TYPES, RELATIONS, RELATION_NAMES

    def __init__(self, document: Document) -> None:
        self.document = document

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        for namespace, label in ((GENRES, self.document.genre), (SCHEMES, self.document.scheme)):
            if label:
                counter[namespace][label] += 1
        types, relations, names = self.namespaces
        for entity in self.document.entities or ():
            counter[types][entity.type or UNTYPED] += 1
        for relation in self.document.relations or ():
            counter[relations][relation.relation] += 1
            if relation.name:
                counter[names][json.dumps([relation.relation, relation.name])] += 1

    @overrides
    def value(self) -> Document:
        return self.document

    @overrides
    def human_readable_repr(self) -> Any:
        return to_json(self.document)

    def __len__(self) -> int:
        return len(self.document.words)


def instance_of(document: Document) -> Instance:
    return Instance({"documents": DocumentField(document)})


def document_of(instance: Instance) -> Document:
    return cast(DocumentField, instance["documents"]).document


def labels_of(vocab: Vocabulary, namespace: str) -> list[str]:
    """The labels of a namespace, in the order of their indexes."""
    if namespace not in vocab.get_namespaces():
        return []  # Asking would add an empty namespace, which AllenNLP cannot save.
    return [label for _, label in sorted(vocab.get_index_to_token_vocabulary(namespace).items())]


def relation_names(vocab: Vocabulary, namespace: str = RELATION_NAMES) -> dict[str, str]:
    """Each relation's most frequent name in the training data."""
    return dict(json.loads(entry) for entry in reversed(labels_of(vocab, namespace)))
