"""Reads the documents that a resolver is tuned on: unlabelled text, and some with clusters."""

from collections.abc import Iterable
from dataclasses import replace
from heapq import nsmallest
from random import Random
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance
from overrides import overrides

from erica_plugins.coref.reader import CorefReader
from erica_plugins.errors import InputError
from erica_plugins.formats.coref_files import read_labelled_listings
from erica_plugins.rewards.texts import read_articles, summaries


@DatasetReader.register("coreference_rl")
class UnlabelledReader(CorefReader):
    """Draws `documents` articles from any input of `build-corpus`, and cuts each after `words`.

    `labelled_documents` of those in `labelled_path` are mixed in, for a supervised loss. The
    order is random, and fixed by `seed`, so that a recovered run goes on with the same documents.
    """

    def __init__(
        self,
        documents: int = 1000,
        words: int = 250,
        labelled_path: Any = None,
        labelled_documents: int = 0,
        seed: int = 13,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if min(documents, words) < 1 or labelled_documents < 0:
            raise ConfigurationError("documents and words must be at least 1, and no count below 0")
        if labelled_documents and not labelled_path:
            raise ConfigurationError("labelled_documents needs a labelled_path")
        self._documents = documents
        self._words = words
        self._labelled_path = labelled_path
        self._labelled_documents = labelled_documents
        self._seed = seed

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        rng = Random(self._seed)
        paths = file_path if isinstance(file_path, list) else [file_path]
        articles = nsmallest(self._documents, read_articles(paths), key=lambda _: rng.random())
        drawn = [
            replace(document, id=document.id or place)
            for place, document in summaries(articles, self._words)
        ]
        if not drawn:
            raise InputError(f"{file_path}: holds no text")
        if self._labelled_documents:
            labelled = (listing.document for listing in read_labelled_listings(self._labelled_path))
            drawn += nsmallest(self._labelled_documents, labelled, key=lambda _: rng.random())
        rng.shuffle(drawn)
        return map(self.text_to_instance, drawn)
