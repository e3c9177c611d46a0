"""The default extractor: spaCy parses, and rules read the triples off the parse."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from overrides import overrides

from erica_plugins.document import Span
from erica_plugins.errors import InputError
from erica_plugins.text.blanks import INVISIBLE
from erica_plugins.text.openie.clauses import Slot, facts
from erica_plugins.text.openie.triples import OpenTriple, TripleExtractor
from erica_plugins.text.pipelines import DEFAULT_PIPELINE, load_pipeline

MAX_SENTENCE_CHARACTERS = 20_000
MAX_TRIPLES_IN_A_SENTENCE = 20_000
_WORDS = re.compile(rf"[^\s{INVISIBLE}]+")


@TripleExtractor.register("dependency")
class DependencyExtractor(TripleExtractor):
    def __init__(self, pipeline: str = DEFAULT_PIPELINE, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._pipeline = load_pipeline(pipeline, exclude=["ner", "lemmatizer", "senter"])

    @overrides
    def extract(self, sentences: Sequence[str]) -> list[list[OpenTriple]]:
        if (longest := max(map(len, sentences), default=0)) > MAX_SENTENCE_CHARACTERS:
            raise InputError(
                f"a sentence has {longest:,} characters, and the limit for open extraction is "
                f"{MAX_SENTENCE_CHARACTERS:,}"
            )
        with self._pipeline.memory_zone():
            docs, offsets = zip(*map(self._unparsed, sentences), strict=True)
            return list(map(_triples, self._pipeline.pipe(docs, batch_size=64), offsets))

    def _unparsed(self, sentence: str) -> tuple[Any, list[int]]:
        """One sentence with single spaces, and where each of its characters is in the original."""
        words = list(_WORDS.finditer(sentence))
        doc = self._pipeline.make_doc(" ".join(word[0] for word in words))
        for token in doc:
            token.is_sent_start = token.i == 0
        return doc, [offset for word in words for offset in range(word.start(), word.end() + 1)]


def _triples(doc: Any, offsets: list[int]) -> list[OpenTriple]:
    def span(slot: Slot) -> Span | None:
        tokens = sorted(token for token in slot if not isinstance(token, str))
        if not tokens:
            return None
        return Span(offsets[tokens[0].idx], offsets[tokens[-1].idx + len(tokens[-1]) - 1] + 1)

    found = list(islice(facts(doc), MAX_TRIPLES_IN_A_SENTENCE + 1))
    if len(found) > MAX_TRIPLES_IN_A_SENTENCE:
        raise InputError(f"a sentence's lists give over {MAX_TRIPLES_IN_A_SENTENCE:,} triples")
    triples: dict[tuple[str, ...], OpenTriple] = {}
    for slots in found:
        subject, relation, object_ = texts = tuple("".join(_spelt(slot)).strip() for slot in slots)
        first, middle, last = map(span, slots)
        if first and last:
            triples.setdefault(texts, OpenTriple(subject, relation, object_, first, middle, last))
    return list(triples.values())


def _spelt(slot: Slot) -> Iterator[str]:
    for word, following in zip(slot, [*slot[1:], ""], strict=False):
        is_joined = (
            not isinstance(word, str)
            and not isinstance(following, str)
            and following.i == word.i + 1
            and not word.whitespace_
        )
        yield str(word) if is_joined else f"{word} "
