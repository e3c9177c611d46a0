"""Reads documents with clusters, in any of the coreference formats."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField
from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.formats.conll2012 import name_and_part
from erica_plugins.formats.coref_files import read_labelled_listings
from erica_plugins.modeling.field import instance_of

DEFAULT_SCHEME = "ontonotes"


@DatasetReader.register("coreference")
class CorefReader(DatasetReader):
    """A path is a file, a folder, a pattern, or a list of those.

    Unless a record gives its own scheme or genre, they come from the document's name:

    - `scheme_patterns`: for each scheme, a regular expression that finds the names that follow it.
    - `scheme`: that of all other documents.
    - `genre_pattern`: a regular expression whose first group is the genre.
    """

    def __init__(
        self,
        scheme: str = DEFAULT_SCHEME,
        scheme_patterns: dict[str, str] | None = None,
        genre_pattern: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._scheme = scheme.lower()
        try:
            self._schemes = {s.lower(): re.compile(p) for s, p in (scheme_patterns or {}).items()}
            self._genre = re.compile(genre_pattern) if genre_pattern else None
        except re.error as error:
            raise ConfigurationError(f"the pattern {error.pattern!r}: {error}") from None
        if self._genre and not self._genre.groups:
            raise ConfigurationError("genre_pattern needs a group in brackets, around the genre")

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        for listing in read_labelled_listings(file_path):
            document, question = listing.document, listing.question
            instance = self.text_to_instance(question.as_labels(document) if question else document)
            instance.add_field("questions", MetadataField(question))
            yield instance

    @overrides(check_signature=False)
    def text_to_instance(self, document: Document) -> Instance:
        document = self.with_settings(document)
        return instance_of(replace(document, scheme=document.scheme or self._scheme))

    def with_settings(self, document: Document) -> Document:
        """Fills in the scheme and genre that the document's name shows."""
        name, _ = name_and_part(document.id)
        scheme = next((s for s, pattern in self._schemes.items() if pattern.search(name)), None)
        match = self._genre.search(name) if self._genre else None
        genre = match[1].lower() if match and match[1] else None
        return replace(document, scheme=document.scheme or scheme, genre=document.genre or genre)
