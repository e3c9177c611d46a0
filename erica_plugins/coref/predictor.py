"""Predictors for the resolver: our JSON with AllenNLP's keys, or CoNLL-2012."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from allennlp.data import DatasetReader
from allennlp.models import Model
from allennlp.predictors import Predictor
from allennlp_models.coref import CorefPredictor as StockPredictor
from overrides import overrides

from erica_plugins.coref.model import CorefResolver
from erica_plugins.coref.reader import CorefReader
from erica_plugins.document import Document, Span, WordRange
from erica_plugins.errors import InputError, located
from erica_plugins.formats.clusters import with_clusters
from erica_plugins.formats.conll2012 import to_conll
from erica_plugins.formats.coref_files import read_requests
from erica_plugins.formats.coref_requests import Request, checked_rewrite, from_request
from erica_plugins.formats.document_json import to_json
from erica_plugins.modeling.predictor import DocumentPredictor, Json
from erica_plugins.text.rewriting import rewrite


@Predictor.register("coreference")
class CorefPredictor(DocumentPredictor):
    """
    - `scheme`: that of the documents that name none.
    - `singletons`: whether to output clusters of one mention, whatever the scheme.
    - `rewrite`: `all` or `pronouns`, for the records that do not say.
    """

    model_class = CorefResolver

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        scheme: str | None = None,
        singletons: bool | None = None,
        rewrite: str = "all",
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        if singletons is not None and not isinstance(singletons, bool):
            raise InputError(f"singletons: expected true or false, got {singletons!r}")
        self._resolver = cast(CorefResolver, model)
        self._scheme = scheme and str(scheme).strip().lower()
        self._singletons = singletons
        self._rewrite = checked_rewrite(rewrite)

    @overrides(check_signature=False)
    def parse(self, record: object) -> Document:
        return self._checked(from_request(record))

    @overrides(check_signature=False)
    def read(self, path: str) -> Iterator[tuple[str, Document]]:
        for listing in read_requests(path):
            with located(listing.place):
                document = self._checked(listing.document)
            if isinstance(self._dataset_reader, CorefReader):
                document = self._dataset_reader.with_settings(document)
            yield listing.place, document

    @overrides(check_signature=False)
    def predict_documents(self, documents: Sequence[Document]) -> list[Json]:
        return [self._output(d) for d in self._resolver.annotate(documents, self._singletons)]

    @overrides(check_signature=False)
    def predict(self, document: str | None = None, *, text: str | None = None) -> Json:
        """AllenNLP's predictor calls the text `document`."""
        return self.predict_json({"document": document} if text is None else {"text": text})

    def predict_tokenized(self, tokenized_document: list[str]) -> Json:
        return self.predict_json({"document": tokenized_document})

    def coref_resolved(self, document: str) -> str:
        return self.predict(document)["resolved"]

    @staticmethod
    def replace_corefs(document: Any, clusters: list[list[list[int]]]) -> str:
        """Rewrites a spaCy `Doc`, given clusters of its tokens with the end included."""
        words = tuple(Span(token.idx, token.idx + len(token)) for token in document)
        plain = Document(document.text, words, (Span(0, len(document.text)),))
        ranges = ([WordRange(first, last + 1) for first, last in spans] for spans in clusters)
        return rewrite(with_clusters(plain, ranges))

    def _checked(self, document: Document) -> Document:
        document = replace(document, scheme=document.scheme or self._scheme)
        self._resolver.scheme_of(document)
        if document.genre is not None and document.genre not in self._resolver.genres:
            known = ", ".join(sorted(self._resolver.genres)) or "none"
            raise InputError(f"genre: is {document.genre!r}, and this model knows {known}")
        return document

    def _output(self, document: Document) -> Json:
        clusters = [[[start, end - 1] for start, end in c] for c in document.entity_ranges()]
        asked = document.rewrite if isinstance(document, Request) else None
        return to_json(document) | {
            "resolved": rewrite(document, pronouns_only=(asked or self._rewrite) == "pronouns"),
            "document": document.word_texts(),
            "clusters": clusters,
        }


@Predictor.register("coreference_conll")
class ConllPredictor(CorefPredictor):
    """Each document gives `{"conll": "..."}`. An output file is in CoNLL-2012's format."""

    @overrides
    def dump_file(self, outputs: Iterable[Json]) -> Iterator[str]:
        return (output["conll"] for output in outputs)

    @overrides
    def _output(self, document: Document) -> Json:
        return {"conll": to_conll(document)}


@Predictor.register("coreference_resolution", constructor="for_model", exist_ok=True)
class EitherPredictor(StockPredictor):
    """Code that asks for AllenNLP's predictor by name gets the one that suits its archive."""

    @classmethod
    def for_model(cls, model: Model, dataset_reader: DatasetReader, **kwargs: Any) -> Predictor:
        suited = CorefPredictor if isinstance(model, CorefResolver) else StockPredictor
        return suited(model, dataset_reader, **kwargs)
