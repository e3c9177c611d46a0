"""Streams a corpus that `allennlp build-corpus` made."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.errors import InputError
from erica_plugins.knowledge.corpus.storage import read_manifest, read_shard, shard_paths
from erica_plugins.modeling.field import instance_of


@DatasetReader.register("corpus")
class CorpusReader(DatasetReader):
    """Reads one document at a time, and the shards in a new order on each pass.

    - `fraction`: the share of the documents to keep.
    - `relation_fraction`: the share of the relations to keep. Other triples are dropped, and so
      are documents left with none.
    - `seed`: chooses both, and the order of the shards.
    """

    def __init__(
        self, fraction: float = 1.0, relation_fraction: float = 1.0, seed: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        if not (0 < fraction <= 1 and 0 < relation_fraction <= 1):
            raise ConfigurationError("fraction and relation_fraction must be above 0 and at most 1")
        self._fraction = fraction
        self._relation_fraction = relation_fraction
        self._seed = seed
        # Every process draws the same orders, so that they split the same stream.
        self._shard_order = random.Random(seed)

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        instance = None
        for document in self.shard_iterable(self._documents(file_path)):
            yield (instance := instance_of(document))
        if instance is None:
            raise InputError(f"{file_path}: leaves this process no document to train on")

    def _documents(self, folder: str) -> Iterator[Document]:
        relations = sorted(read_manifest(folder).relations)
        random.Random(self._seed).shuffle(relations)
        kept = set(relations[: max(1, round(self._relation_fraction * len(relations)))])
        shards = shard_paths(folder)
        self._shard_order.shuffle(shards)
        for shard in shards:
            rng = random.Random(f"{self._seed} {shard.name}")
            for document in read_shard(shard):
                triples = tuple(r for r in document.relations or () if r.relation in kept)
                if rng.random() < self._fraction and (triples or not document.relations):
                    yield replace(document, relations=triples)
