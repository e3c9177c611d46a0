"""Streams a corpus as sentences, each followed by a positive for it, as MTB and CP need."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, ClassVar

from allennlp.data import DatasetReader, Instance
from more_itertools import chunked
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.errors import InputError
from erica_plugins.modeling.field import instance_of
from erica_plugins.pretraining.reader import CorpusReader
from erica_plugins.pretraining.statements import Kinship, Statement, statements_of


class StatementPairReader(CorpusReader):
    """Use it with an even batch size, and no shuffling in the loader.

    - `documents_in_memory`: positives are found among this many documents at a time.
    - `triples_per_sentence`: the most that one sentence gives, so that lists do not dominate.
    """

    kinship: ClassVar[Kinship]

    def __init__(
        self, documents_in_memory: int = 20_000, triples_per_sentence: int = 3, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self._documents_in_memory = documents_in_memory
        self._triples_per_sentence = triples_per_sentence
        self._rng = random.Random(self._seed)

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        pools = chunked(self._documents(file_path), self._documents_in_memory)
        pair = None
        for pair in self.shard_iterable(pair for pool in pools for pair in self._pairs(pool)):
            yield from (instance_of(statement.alone()) for statement in pair)
        if pair is None:
            raise InputError(
                f"{file_path}: leaves this process no two sentences that are positives"
            )

    def _pairs(self, documents: Sequence[Document]) -> Iterator[tuple[Statement, Statement]]:
        statements = [statement for document in documents for statement in statements_of(document)]
        self._rng.shuffle(statements)
        taken: defaultdict[str, int] = defaultdict(int)
        groups: defaultdict[Hashable, dict[str, Statement]] = defaultdict(dict)
        for statement in statements:
            text = statement.text()
            taken[text] += 1
            if taken[text] <= self._triples_per_sentence:
                groups[type(self).kinship(statement)].setdefault(text, statement)
        pairs = [
            (first, second)
            for group in groups.values()
            if len(members := list(group.values())) > 1
            for first, second in zip(members[::2], [*members[1::2], members[0]], strict=False)
        ]
        self._rng.shuffle(pairs)
        return iter(pairs)


@DatasetReader.register("corpus_same_entities")
class SameEntitiesReader(StatementPairReader):
    kinship = Statement.entity_pair


@DatasetReader.register("corpus_same_relation")
class SameRelationReader(StatementPairReader):
    kinship = Statement.relation
