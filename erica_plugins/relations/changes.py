"""Changes to training documents that take away shortcuts: known names, and place in the text."""

import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate

from overrides import overrides

from erica_plugins.document import Document, Entity, Labelled, Mention, Span
from erica_plugins.modeling.mixture import DocumentChange


@DocumentChange.register("drop_references")
class DropReferences(DocumentChange):
    """A `share` of the documents lose their pronouns and descriptions, as with no resolver."""

    def __init__(self, share: float = 0.3) -> None:
        self._share = share

    @overrides
    def __call__(self, documents: Sequence[Document], rng: random.Random) -> list[Document]:
        return [d.without_references() if rng.random() < self._share else d for d in documents]


@DocumentChange.register("swap_names")
class SwapNames(DocumentChange):
    """In a `share` of the documents, words of names become those of other names of their type.

    A word changes alike all through its document, so short forms and relatives still match.
    Ordinary words such as "Bank" stay. So do the first words of the names of `person_type`, since
    they show gender.
    """

    def __init__(
        self, share: float = 0.5, types: list[str] | None = None, person_type: str = "PER"
    ) -> None:
        self._share = share
        self._types = {"PER", "ORG"} if types is None else set(types)
        self._person_type = person_type

    @overrides
    def __call__(self, documents: Sequence[Document], rng: random.Random) -> list[Document]:
        ordinary = {word for d in documents for word in d.word_texts() if word.islower()}
        swappable = [self._swappable(document, ordinary) for document in documents]
        pool = defaultdict(list)
        for word, kind in dict.fromkeys(item for own in swappable for item in own.items()):
            pool[kind].append(word)
        return [
            _respelt(document, {word: rng.choice(pool[kind]) for word, kind in own.items()})
            if rng.random() < self._share
            else document
            for document, own in zip(documents, swappable, strict=True)
        ]

    def _swappable(self, document: Document, ordinary: set[str]) -> dict[str, str | None]:
        """Each word with its type."""
        texts = document.word_texts()
        found: dict[str, str | None] = {}
        kept = set()
        for entity in document.entities or ():
            for words in map(document.word_range, entity.name_mentions()):
                name = texts[slice(*words)]
                if entity.type not in self._types:
                    kept.update(name)
                elif entity.type == self._person_type and len(name) > 1:
                    kept.add(name[0])
                found |= dict.fromkeys(name, entity.type)
        return {
            word: kind
            for word, kind in found.items()
            if word.istitle() and word.isalpha() and len(word) > 2
            if word not in kept and word.lower() not in ordinary
        }


@DocumentChange.register("join_documents")
class JoinDocuments(DocumentChange):
    """A `share` of the documents go into runs of 2 to `most`, as in a file of several topics."""

    def __init__(self, share: float = 0.3, most: int = 2, joiners: list[str] | None = None) -> None:
        self._share = share
        self._most = most
        self._joiners = joiners or [" "]

    @overrides
    def __call__(self, documents: Sequence[Document], rng: random.Random) -> list[Document]:
        results = []
        alike: defaultdict[Labelled, list[Document]] = defaultdict(list)
        for document in documents:
            labelled = document.labelled or Labelled()
            if labelled.pairs is None and rng.random() < self._share:
                alike[replace(labelled, exceptions=frozenset())].append(document)
            else:
                results.append(document)
        for waiting in alike.values():
            for run in self._runs(waiting, rng):
                results.append(reduce(lambda a, b: joined(a, b, rng.choice(self._joiners)), run))
        return results

    def _runs(self, documents: list[Document], rng: random.Random) -> Iterator[list[Document]]:
        start = 0
        while start < len(documents):
            end = start + rng.randint(2, self._most)
            yield documents[start:end]
            start = end


def joined(first: Document, second: Document, joiner: str) -> Document:
    """Entities of one name and type become one, as they would if the model found them."""
    shift = len(first.text) + len(joiner)
    second = _moved(second, first.text + joiner + second.text, lambda offset: offset + shift)
    entities = list(first.entities or ())
    earlier = {(entity.name, entity.type): index for index, entity in enumerate(entities)}
    numbers = []
    for entity in second.entities or ():
        numbers.append(number := earlier.pop((entity.name, entity.type), len(entities)))
        if number == len(entities):
            entities.append(entity)
        else:
            own = entities[number]
            mentions, references = (
                own.mentions + entity.mentions,
                own.references | entity.references,
            )
            entities[number] = replace(own, mentions=mentions, references=references)
    relations = (
        replace(
            r,
            head=numbers[r.head],
            tail=numbers[r.tail],
            evidence=tuple(n + len(first.sentences) for n in r.evidence),
        )
        for r in second.relations or ()
    )
    ours, theirs = first.labelled or Labelled(), second.labelled or Labelled()
    unknown = {(numbers[head], numbers[tail], label) for head, tail, label in theirs.exceptions}
    return Document(
        second.text,
        first.words + second.words,
        first.sentences + second.sentences,
        tuple(entities),
        (*(first.relations or ()), *relations),
        labelled=replace(ours, exceptions=ours.exceptions | unknown),
    )


def _respelt(document: Document, swaps: dict[str, str]) -> Document:
    changed = [
        (word, swaps[text]) for word in document.words if (text := document.text_of(word)) in swaps
    ]
    ends = [word.end for word, _ in changed]
    shifts = [0, *accumulate(len(new) - (word.end - word.start) for word, new in changed)]
    kept = zip([0, *ends], changed, strict=False)
    text = "".join(document.text[start : word.start] + new for start, (word, new) in kept)
    text += document.text[max(ends, default=0) :]
    return _moved(document, text, lambda offset: offset + shifts[bisect_right(ends, offset)])


def _moved(document: Document, text: str, move: Callable[[int], int]) -> Document:
    """The document in another text, where each of its offsets is at `move(offset)`."""

    def entity(old: Entity) -> Entity:
        new = {mention: Mention(*map(move, mention)) for mention in old.mentions}
        references = frozenset(new[mention] for mention in old.references)
        name = text[slice(*new[old.mentions[0]])]
        return Entity(name, tuple(new.values()), old.type, references=references)

    return replace(
        document,
        text=text,
        words=tuple(Span(*map(move, word)) for word in document.words),
        sentences=tuple(Span(*map(move, sentence)) for sentence in document.sentences),
        entities=tuple(map(entity, document.entities or ())),
    )
