"""The two models as one callable."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, overload

from allennlp.common.params import parse_overrides
from more_itertools import chunked

from erica_plugins.coref.model import CorefResolver
from erica_plugins.document import Document
from erica_plugins.errors import InputError
from erica_plugins.extraction.joining import with_references, with_wider_evidence
from erica_plugins.extraction.linking import linked
from erica_plugins.extraction.loading import Kind, load_model
from erica_plugins.extraction.reading import given_document, read_files
from erica_plugins.files import StrPath
from erica_plugins.formats.schema import Schema
from erica_plugins.formats.sources import Columns
from erica_plugins.knowledge.kb.base import KnowledgeBase
from erica_plugins.parallel.overlap import overlapped
from erica_plugins.relations.model import RelationExtractor
from erica_plugins.relations.pairs import meetings  # noqa: F401 (spares a search of all modules)
from erica_plugins.relations.schema import model as schema_model  # noqa: F401

_BATCH_SIZE = 8

Input = str | Mapping[str, Any] | Document


@dataclass(frozen=True)
class Settings:
    """`erica_plugins.load` explains them."""

    model: str
    coref_model: str | None
    encoder: str | None = None
    threshold: float | None = None
    feed_coref: bool = False
    cuda_device: int = -1
    overrides: str = ""
    schema: Schema | None = None
    partner_encoder: str | None = None

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"threshold: expected a number from 0 to 1, got {self.threshold!r}")


class Extractor:
    """Threads may share one."""

    def __init__(self, settings: Settings, kb: StrPath | None = None) -> None:
        self._settings, self._kb = settings, kb
        if kb is not None:
            KnowledgeBase(kb).close()
        self._model: RelationExtractor = self._load(settings.model, RelationExtractor)
        self._resolver: CorefResolver | None = None
        if settings.coref_model is not None:
            reduced_precision = self._model.encoder.reduced_precision
            self._resolver = self._load(settings.coref_model, CorefResolver, reduced_precision)
        self.relation_names = self._model.relation_names()
        own = self._model.lowest_threshold()
        self.threshold = own if settings.threshold is None else settings.threshold

    @overload
    def __call__(self, texts: Input) -> Document: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, texts: Iterable[Input]) -> list[Document]: ...
    def __call__(self, texts: Input | Iterable[Input]) -> Document | list[Document]:
        """Takes a text, a record in our JSON or DocRED's, or a `Document`; or several."""
        # A data frame would give the names of its columns.
        is_whole = isinstance(texts, str | bytes | Mapping) or hasattr(texts, "columns")
        if is_whole or not isinstance(texts, Iterable):
            field = "record" if isinstance(texts, Mapping) else "text"
            return self.annotate([given_document(field, texts)])[0]
        return self._annotate_all(given_document(f"texts[{n}]", t) for n, t in enumerate(texts))

    def files(
        self,
        paths: StrPath | Iterable[StrPath],
        *,
        text_column: str | None = None,
        id_column: str | None = None,
        skip_bad: bool = False,
    ) -> list[Document]:
        """Reads files and folders as `allennlp extract` does. `skip_bad` turns errors to logs."""
        given = [paths] if isinstance(paths, str | os.PathLike) else paths
        columns = Columns(text_column, id_column)
        return self._annotate_all(read_files([os.fspath(p) for p in given], columns, skip_bad))

    def annotate(self, documents: Sequence[Document]) -> list[Document]:
        """As a call, on documents that may have their own words, sentences and entities."""
        found = self._annotate(documents)
        return found if self._kb is None else linked(found, self._kb)

    def _annotate_all(self, documents: Iterable[Document]) -> list[Document]:
        # The caller's iterator, perhaps a database cursor, is read on the caller's thread.
        batches = list(chunked(documents, _BATCH_SIZE))
        return list(chain.from_iterable(overlapped(self.annotate, batches)))

    def _annotate(self, documents: Sequence[Document]) -> list[Document]:
        threshold = self._settings.threshold
        if self._resolver is None:
            return self._model.annotate(documents, threshold)
        if self._settings.feed_coref or self._model.reads_references:
            return self._model.annotate(documents, threshold, self._with_references)
        found = self._model.annotate(documents, threshold)
        return [with_wider_evidence(self._with_references(plain), plain) for plain in found]

    def _with_references(self, document: Document) -> Document:
        if self._resolver is None or not document.entities:
            return document
        (resolved,) = self._resolver.annotate([replace(document, entities=None)], singletons=False)
        return with_references(document, resolved.entities or ())

    def _load(self, archive: str, kind: type[Kind], reduced_precision: bool = False) -> Kind:
        overrides = parse_overrides(self._settings.overrides)
        if self._settings.encoder is not None:
            overrides["model.encoder.model_name"] = self._settings.encoder
        if self._settings.partner_encoder is not None:
            overrides["model.partner.encoder.model_name"] = self._settings.partner_encoder
        if self._settings.schema is not None and kind is RelationExtractor:
            overrides["model.schema"] = self._settings.schema
        return load_model(archive, kind, self._settings.cuda_device, overrides, reduced_precision)
