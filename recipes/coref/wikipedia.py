"""DocRED's names and dates. Rules add the likely references to each article's subject."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from erica_plugins.document import Document, WordRange
from erica_plugins.formats.docred import from_docred
from erica_plugins.text.phrases import PRONOUNS, Kind, word_set
from recipes.coref.edits import Cluster, clusters_of, joined, opening, partly_labelled
from recipes.coref.parsing import is_predicate, parsed

_WORDS = 170
_SUBJECTS = ("nsubj", "nsubjpass")
# Nouns that can stand for each other when they describe an article's subject.
_ALIKE = (
    word_set("village town city municipality settlement community commune"),
    word_set("company firm manufacturer corporation business airline bank retailer developer"),
    word_set("team club franchise"),
    word_set("band group duo trio"),
    word_set("film movie"),
    word_set("song single track"),
    word_set("novel book"),
    word_set("series show programme program sitcom"),
    word_set("university college school institution"),
    word_set("ship vessel destroyer submarine frigate"),
)


def articles(path: Path, count: int) -> Iterator[Document]:
    records = islice(json.loads(path.read_text("utf-8")), count)
    for document, words in parsed(opening(from_docred(r), _WORDS) for r in records):
        clusters = [
            Cluster(kind, [r for r in ranges if not _is_adjective(words[r.start : r.end])])
            for kind, ranges in clusters_of(document)
            if kind != "NUM"
        ]
        _add_references(words, clusters)
        yield partly_labelled(document, clusters, "names")


def two_lives(documents: list[Document], count: int, random: Random) -> Iterator[Document]:
    """The openings of two biographies, one after the other."""
    lives = [life for d in documents if _has_personal_pronoun(life := opening(d, 75))]
    for _ in range(count):
        first, second = random.sample(lives, 2)
        yield joined(first, second, random.choice([" ", "\n", "\n\n"]))


def _has_personal_pronoun(document: Document) -> bool:
    listed = (document.text_of(m) for entity in document.entities or () for m in entity.mentions)
    return any(PRONOUNS.get(text.lower()) in (Kind.HE, Kind.SHE) for text in listed)


def _is_adjective(span: Any) -> bool:
    """DocRED marks "Canadian", and OntoNotes does not."""
    return len(span) == 1 and span[0].tag_ == "JJ"


def _add_references(words: Any, clusters: list[Cluster]) -> None:
    subject = next((c for c in clusters if any(r.start <= 1 for r in c.ranges)), None)
    verb = next(words.sents).root
    noun = next((word for word in verb.children if word.dep_ == "attr"), None)
    if subject is None or noun is None:
        return
    taken = {index for cluster in clusters for r in cluster.ranges for index in range(*r)}
    if subject.type == "PER":
        others = {
            r.start for c in clusters if c.type == "PER" and c is not subject for r in c.ranges
        }
        found = _personal_pronouns(words, others)
    else:
        found = _descriptions(words, noun)
    subject.ranges.extend(r for r in found if taken.isdisjoint(range(*r)))


def _personal_pronouns(words: Any, other_people: set[int]) -> Iterator[WordRange]:
    """Those of the commoner gender, except where another person has just been named."""
    kinds = {word.i: PRONOUNS.get(word.lower_) for word in words}
    counts = Counter(kind for kind in kinds.values() if kind in (Kind.HE, Kind.SHE))
    if not counts or max(counts.values()) < 0.75 * counts.total():
        return
    gender = max(counts, key=counts.__getitem__)
    is_topic = True
    for sentence in words.sents:
        for word in sentence:
            if word.dep_ in _SUBJECTS and word.head == sentence.root and word.i > sentence.start:
                is_topic &= other_people.isdisjoint(range(word.left_edge.i, word.right_edge.i + 1))
            is_clear = other_people.isdisjoint(range(sentence.start, word.i))
            if is_topic and is_clear and kinds[word.i] == gender:
                yield WordRange(word.i, word.i + 1)


def _descriptions(words: Any, noun: Any) -> Iterator[WordRange]:
    """ "The village" after "is a village", and "It" while the subject stays the topic."""
    nouns = next((group for group in _ALIKE if noun.lower_ in group), {noun.lower_})
    is_topic = True
    for sentence in islice(words.sents, 1, None):
        found = [
            word.i
            for word in sentence
            if word.lower_ in nouns
            and word.nbor(-1).lower_ in ("the", "this")
            and word.dep_ not in ("compound", "nmod")
            and not is_predicate(word)
            and all(child.dep_ in ("case", "punct") for child in word.rights)
        ]
        yield from (WordRange(index - 1, index + 1) for index in found)
        is_dummy = any(word.dep_ == "ccomp" for word in sentence.root.children)
        is_it = sentence[0].lower_ in ("it", "its") and is_topic and not is_dummy
        if is_it:
            yield WordRange(sentence.start, sentence.start + 1)
        is_topic = is_it or sentence.start + 1 in found
