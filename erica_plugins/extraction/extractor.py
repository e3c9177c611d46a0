"""The two models as one callable."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, overload

from allennlp.common.params import parse_overrides
from allennlp.models import load_archive
from more_itertools import chunked

from erica_plugins.coref.model import CorefResolver
from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.extraction.joining import with_references, with_wider_evidence
from erica_plugins.modeling.field import relation_names
from erica_plugins.modeling.model import DocumentModel
from erica_plugins.parallel.overlap import overlapped
from erica_plugins.relations.model import RelationExtractor
from erica_plugins.text.segmentation import from_text

_BATCH_SIZE = 8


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

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"threshold: expected a number from 0 to 1, got {self.threshold!r}")


class Extractor:
    """Threads may share one."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._model: RelationExtractor = self._load(settings.model, RelationExtractor)
        self._resolver: CorefResolver | None = None
        if settings.coref_model is not None:
            self._resolver = self._load(settings.coref_model, CorefResolver)
        self.relation_names = relation_names(self._model.vocab)

    @overload
    def __call__(self, texts: str) -> Document: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, texts: Iterable[str]) -> list[Document]: ...
    def __call__(self, texts: str | Iterable[str]) -> Document | list[Document]:
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            return self.annotate([_document("text", texts)])[0]
        documents = (_document(f"texts[{index}]", text) for index, text in enumerate(texts))
        # The caller's iterator, perhaps a database cursor, is read on the caller's thread.
        batches = list(chunked(documents, _BATCH_SIZE))
        return list(chain.from_iterable(overlapped(self.annotate, batches)))

    def annotate(self, documents: Sequence[Document]) -> list[Document]:
        """As a call, on documents that may have their own words, sentences and entities."""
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

    def _load(self, archive: str, kind: type[DocumentModel]) -> Any:
        overrides = parse_overrides(self._settings.overrides)
        if self._settings.encoder is not None:
            overrides["model.encoder.model_name"] = self._settings.encoder
        model = load_archive(archive, self._settings.cuda_device, overrides).model
        if not isinstance(model, kind):
            raise InputError(f"{archive}: holds a {type(model).__name__}, not a {kind.__name__}")
        model.eval().encoder.merge_adapters()
        return model


def _document(field: str, text: object) -> Document:
    with located(field):
        if not isinstance(text, str):
            raise InputError(f"expected a string, got {type(text).__name__}")
        return from_text(text)
