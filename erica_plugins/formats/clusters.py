"""What the coreference formats have in common: clusters of word ranges, marked by brackets."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from erica_plugins.document import Document, Entity, Labelled, Span, WordRange
from erica_plugins.errors import InputError, located
from erica_plugins.formats.checks import visible_mention
from erica_plugins.text.segmentation import from_tokens, split_sentences


class PronounQuestion(NamedTuple):
    pronoun: Span
    names: tuple[tuple[Span, bool], ...]
    """Each name, and whether the pronoun refers to it."""

    def as_labels(self, document: Document) -> Document:
        """The document with partial clusters: the pronoun with its name, and each other name."""
        right = [self.pronoun, *(name for name, is_right in self.names if is_right)]
        spans = [right, *([name] for name, is_right in self.names if not is_right)]
        document = with_clusters(document, (map(document.word_range, own) for own in spans))
        return replace(document, labelled=Labelled(coreference=()))


class Listing(NamedTuple):
    """A document, and where its file has it."""

    place: str
    document: Document
    word_places: tuple[str, Sequence[int]] | None = None
    """The file, and the line of each word."""
    named: bool = True
    """False if the document's id is only the name of its file."""
    question: PronounQuestion | None = None
    """GAP's label, which it has in place of clusters."""

    def place_of_word(self, index: int) -> str:
        if self.word_places is None:
            return f"{self.place}: word {index}"
        path, lines = self.word_places
        return f"{path}: line {lines[index]}"


def with_clusters(document: Document, clusters: Iterable[Iterable[WordRange]]) -> Document:
    entities = []
    for index, cluster in enumerate(clusters):
        mentions = tuple(
            visible_mention(f"clusters[{index}]", document.text, document.mention_at(words))
            for words in sorted(set(cluster))
        )
        if mentions:
            entities.append(Entity(document.text_of(mentions[0]), mentions))
    return replace(document, entities=tuple(entities))


class BracketedWords:
    """Collects one document from a file that has a word on each line."""

    def __init__(self, path: str, line: int, name: str, named: bool = True) -> None:
        self._path, self._line, self._name, self._named = path, line, name, named
        self._sentences: list[list[str]] = [[]]
        self._lines: list[int] = []
        self._speakers: list[str | None] = []
        self._clusters: dict[str, list[WordRange]] = {}
        # A mention can hold another of its own cluster, so each cluster has a stack.
        self._open: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._lines)

    def add_word(self, word: str, speaker: str | None, line: int) -> None:
        self._sentences[-1].append(word)
        self._speakers.append(speaker)
        self._lines.append(line)

    def end_sentence(self) -> None:
        self._sentences.append([])

    def open(self, cluster: str, start: int, line: int) -> None:
        self._clusters.setdefault(cluster, [])
        self._open[cluster].append((start, line))

    def close(self, cluster: str, line: int) -> None:
        """The mention ends with the last word added. One that has no word is left out."""
        if not self._open[cluster]:
            raise InputError(f"{self._path}: line {line}: '{cluster})' closes no open bracket")
        start, _ = self._open[cluster].pop()
        if start < len(self):
            self._clusters[cluster].append(WordRange(start, len(self)))

    def finish(self) -> Listing:
        if unclosed := [(line, c) for c, stack in self._open.items() for _, line in stack]:
            line, cluster = min(unclosed)
            raise InputError(f"{self._path}: line {line}: the bracket '({cluster}' is never closed")
        place = f"{self._path}: line {self._line} ({self._name!r})"
        sentences: Sequence[Sequence[str]] = [words for words in self._sentences if words]
        if len(sentences) == 1:  # GUM marks no sentences.
            sentences = split_sentences(sentences[0])
        with located(place):
            document = with_clusters(from_tokens(sentences), self._clusters.values())
        speakers = tuple(self._speakers) if any(self._speakers) else None
        document = replace(document, id=self._name, speakers=speakers)
        return Listing(place, document, (self._path, self._lines), self._named)
