"""The sets that label one pronoun in each passage: GAP and WinoBias."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from erica_plugins.document import Document, Span, WordRange
from erica_plugins.formats.clusters import PronounQuestion
from erica_plugins.formats.coref_files import read_listings
from erica_plugins.text.segmentation import from_text
from recipes.coref.edits import Cluster, partly_labelled
from recipes.coref.parsing import parsed

_MARKED = re.compile(r"\[([^]]+)\]")


def gap(path: Path) -> Iterator[Document]:
    """With the other mentions of the two names, and other people, as spaCy finds them."""
    listings = list(read_listings(path))
    documents = parsed((listing.document for listing in listings), entities=True)
    for listing, (document, words) in zip(listings, documents, strict=True):
        assert listing.question
        yield partly_labelled(document, _people(document, words, listing.question))


def _people(document: Document, words: Any, question: PronounQuestion) -> list[Cluster]:
    def spelling(span: WordRange) -> frozenset[str]:
        return frozenset(word.text for word in words[span.start : span.end])

    asked = [document.word_range(name) for name, _ in question.names]
    found = [
        WordRange(name.start, name.end - (name[-1].tag_ == "POS"))
        for name in words.ents
        if name[0].is_title and all(name.end <= a.start or a.end <= name.start for a in asked)
        if name.label_ == "PERSON" or any(name[-1].text in spelling(a) for a in asked)
    ]
    spellings = {spelling(span) for span in (*asked, *found)}
    fullest = [name for name in spellings if not any(name < other for other in spellings)]

    def person(span: WordRange) -> frozenset[str] | None:
        owners = [name for name in fullest if spelling(span) <= name]
        return owners[0] if len(owners) == 1 else None

    clusters = [Cluster("PER", [span]) for span in asked]
    known = {person(span): cluster for span, cluster in zip(asked, clusters, strict=True)}
    answers = [c for c, (_, is_right) in zip(clusters, question.names, strict=True) if is_right]
    # Where neither name is right, the pronoun may refer to any of the others.
    if answers and len(known) == len(asked) and None not in known:
        for span in found:
            if name := person(span):
                known.setdefault(name, Cluster("PER", [])).ranges.append(span)
        clusters = list(known.values())
    pronoun = document.word_range(question.pronoun)
    if not answers:
        return [*clusters, Cluster("PER", [pronoun])]
    answers[0].ranges.append(pronoun)
    return clusters


def winobias(folder: Path) -> Iterator[Document]:
    """Brackets mark the right job and its pronouns. Any other job is a wrong answer."""
    files = sorted(folder.glob("*.dev"))
    lines = [line.partition(" ")[2] for f in files for line in f.read_text("utf-8").splitlines()]
    jobs = {m.lower()[4:] for line in lines for m in _MARKED.findall(line) if m[1:4] == "he "}
    any_job = re.compile(rf"\b(?:the|an?) (?:{'|'.join(sorted(jobs))})\b", re.IGNORECASE)
    for line in filter(None, lines):
        document = from_text(_MARKED.sub(r"\1", line))
        right = [
            document.word_range(Span(mark.start() - 2 * index, mark.end() - 2 * index - 2))
            for index, mark in enumerate(_MARKED.finditer(line))
        ]
        named = (document.word_range(Span(*job.span())) for job in any_job.finditer(document.text))
        wrong = [job for job in named if all(job.end != other.end for other in right)]
        yield partly_labelled(document, [Cluster("PER", right), Cluster("PER", wrong[:1])])
