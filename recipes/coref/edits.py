"""Makes new training documents from old: cut, joined, or with other names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import ceil
from random import Random
from typing import NamedTuple

from erica_plugins.document import Document, Entity, Labelled, Span, WordRange
from erica_plugins.text.first_names import first_name_gender
from erica_plugins.text.phrases import PRONOUNS, Kind, describe
from recipes.coref.names import first_name, surname


class Cluster(NamedTuple):
    type: str | None
    ranges: list[WordRange]


def labelled(document: Document, clusters: Iterable[Cluster]) -> Document:
    entities = tuple(
        Entity("", tuple(map(document.mention_at, sorted(set(ranges)))), kind)
        for kind, ranges in clusters
        if ranges
    )
    return replace(document, entities=entities, relations=None)


def partly_labelled(document: Document, clusters: Iterable[Cluster], *complete: str) -> Document:
    return replace(labelled(document, clusters), labelled=Labelled(coreference=complete))


def clusters_of(document: Document, shift: int = 0) -> list[Cluster]:
    return [
        Cluster(entity.type, [WordRange(start + shift, end + shift) for start, end in ranges])
        for entity, ranges in zip(document.entities or (), document.entity_ranges(), strict=True)
    ]


def stretch(document: Document, first: int, last: int) -> Document:
    """The sentences from `first` up to `last`."""
    sentences = document.sentences[first:last]
    whole = Span(sentences[0].start, sentences[-1].end)
    start, end = document.word_range(whole)
    part = replace(
        document,
        text=document.text_of(whole),
        words=_shifted(document.words[start:end], -whole.start),
        sentences=_shifted(sentences, -whole.start),
        speakers=None,
    )
    return labelled(
        part,
        (
            Cluster(kind, [r for r in ranges if r.start >= 0 and r.end <= end - start])
            for kind, ranges in clusters_of(document, -start)
        ),
    )


def stretches(document: Document, words: int) -> Iterator[Document]:
    """Parts with equally many sentences, and on average at most `words` words."""
    step = ceil(len(document.sentences) / ceil(len(document.words) / words))
    return (stretch(document, i, i + step) for i in range(0, len(document.sentences), step))


def opening(document: Document, words: int) -> Document:
    ends = [document.word_range(sentence).end for sentence in document.sentences]
    return stretch(document, 0, max(1, sum(end <= words for end in ends)))


def joined(first: Document, second: Document, gap: str) -> Document:
    """Two clusters that start with the same name become one."""
    shift = len(first.text) + len(gap)
    whole = replace(
        first,
        text=first.text + gap + second.text,
        words=first.words + _shifted(second.words, shift),
        sentences=first.sentences + _shifted(second.sentences, shift),
    )
    clusters: dict[object, Cluster] = {}
    for kind, ranges in clusters_of(first) + clusters_of(second, len(first.words)):
        name = whole.text_of(whole.mention_at(ranges[0]))
        key = ranges[0] if name.lower() in PRONOUNS else name
        clusters.setdefault(key, Cluster(kind, [])).ranges.extend(ranges)
    return labelled(whole, clusters.values())


def with_other_names(document: Document, random: Random) -> Document:
    """Each person gets another surname, and another first name of the same gender."""
    words = document.word_texts()
    people = (r for kind, ranges in clusters_of(document) if kind == "PER" for r in ranges)
    names = [words[start:end] for start, end in people]
    names = [name for name in names if describe(name).kind == Kind.NAME]
    swaps = {name[-1]: surname(random) for name in names if len(name) > 1 and name[-1].istitle()}
    for word in (word for name in names for word in name):
        if word not in swaps and (gender := first_name_gender(word)):
            swaps[word] = first_name(gender, random)
    return _respelt(document, [swaps.get(word, word) for word in words])


def _respelt(document: Document, words: Sequence[str]) -> Document:
    text, spans, done = "", [], 0
    for word, span in zip(words, document.words, strict=True):
        text += document.text[done : span.start]
        spans.append(Span(len(text), len(text) + len(word)))
        text, done = text + word, span.end
    ranges = map(document.word_range, document.sentences)
    sentences = tuple(Span(spans[start].start, spans[end - 1].end) for start, end in ranges)
    new = replace(document, text=text, words=tuple(spans), sentences=sentences)
    return labelled(new, clusters_of(document))


def _shifted(spans: Iterable[Span], shift: int) -> tuple[Span, ...]:
    return tuple(Span(start + shift, end + shift) for start, end in spans)
