"""Open extraction: subject, relation and object, in the words of the text."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import Any, NamedTuple

from allennlp.common import Registrable

from erica_plugins.document import Span


class OpenTriple(NamedTuple):
    """A span runs from a slot's first word to its last. The slot may skip words between them."""

    subject: str
    relation: str
    object: str
    subject_span: Span
    relation_span: Span | None
    """`None` where the relation is implied, as by an apposition."""
    object_span: Span

    def shifted(self, offset: int) -> "OpenTriple":
        spans = [span and Span(span.start + offset, span.end + offset) for span in self[3:]]
        return OpenTriple(*self[:3], *spans)  # type: ignore[arg-type]

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict().items()
        return {key: value._asdict() if isinstance(value, Span) else value for key, value in fields}


class TripleExtractor(Registrable):
    """Remembers the triples of the last `cache_size` sentences, so that none is parsed twice."""

    default_implementation = "dependency"

    def __init__(self, cache_size: int = 20_000) -> None:
        self._cache_size = cache_size
        self._cache: OrderedDict[str, list[OpenTriple]] = OrderedDict()

    def extract(self, sentences: Sequence[str]) -> list[list[OpenTriple]]:
        """The triples of each sentence, with spans that count from its start."""
        raise NotImplementedError

    def __call__(self, text: str, sentences: Sequence[Span]) -> list[OpenTriple]:
        texts = [text[start:end] for start, end in sentences]
        new = [s for s in dict.fromkeys(texts) if s not in self._cache]
        if new:
            self._cache.update(zip(new, self.extract(new), strict=True))
        triples = []
        for sentence, span in zip(texts, sentences, strict=True):
            self._cache.move_to_end(sentence)
            triples += [triple.shifted(span.start) for triple in self._cache[sentence]]
        while len(self._cache) > self._cache_size:
            self._cache.popitem(last=False)
        return triples
