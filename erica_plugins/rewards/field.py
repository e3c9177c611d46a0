"""Carries an `Example` through AllenNLP's data loaders, and counts its vocabulary."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from allennlp.data import Instance, Vocabulary
from overrides import overrides

from erica_plugins.knowledge.kb.names import name_key
from erica_plugins.modeling.field import PlainField
from erica_plugins.rewards.examples import Example, words_of

WORDS = "tokens"
ENTITIES = "entity_id_labels"
RELATIONS = "relation_id_labels"
NAMES = "entity_name_labels"
"""Each is a JSON pair of a name's key and an entity's id."""

_MOST_WORDS = 30_000


class ExampleField(PlainField):
    __slots__ = ["example"]

    def __init__(self, example: Example) -> None:
        self.example = example

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        _count_words(self.example, counter)
        _count_ids(self.example, counter)

    @overrides
    def value(self) -> Example:
        return self.example

    @overrides
    def human_readable_repr(self) -> Any:
        return self.example.to_json()

    def __len__(self) -> int:
        return 1


def instance_of(example: Example) -> Instance:
    return Instance({"examples": ExampleField(example)})


def vocabulary_of(training: Iterable[Example], everything: Iterable[Example]) -> Vocabulary:
    """The words of `training`. Every entity has a place for its graph vector, trained on or not."""
    counter: dict[str, Any] = defaultdict(Counter)
    for example in training:
        _count_words(example, counter)
    for example in everything:
        _count_ids(example, counter)
    return Vocabulary(counter, min_count={WORDS: 2}, max_vocab_size={WORDS: _MOST_WORDS})


def _count_words(example: Example, counter: dict[str, dict[str, int]]) -> None:
    for word in words_of(" ".join(example[:3])):
        counter[WORDS][word] += 1


def _count_ids(example: Example, counter: dict[str, dict[str, int]]) -> None:
    for name, id_ in ((example.subject, example.subject_id), (example.object, example.object_id)):
        if id_:
            counter[ENTITIES][id_] += 1
            if name:
                counter[NAMES][json.dumps([name_key(name), id_])] += 1
    if example.relation_id:
        counter[RELATIONS][example.relation_id] += 1
