"""TNE's Wikinews. It marks base noun phrases, and never "it" or a possessive pronoun."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from erica_plugins.document import Document, Entity, Mention
from erica_plugins.text.segmentation import from_text
from recipes.coref.edits import Cluster, partly_labelled
from recipes.coref.parsing import is_predicate, parsed


def news(path: Path, count: int) -> Iterator[Document]:
    """The `count` documents that have most links for their length."""
    records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    records.sort(
        key=lambda record: (len(record["coref"]) - len(record["nps"])) / len(record["text"])
    )
    for document, words in parsed(map(_document, records[:count])):
        clusters = (
            Cluster(None, [r for r in ranges if not is_predicate(words[r.start : r.end].root)])
            for ranges in document.entity_ranges()
        )
        yield partly_labelled(document, clusters)


def _document(record: dict[str, Any]) -> Document:
    layout, characters = record["layout"], list(record["text"])
    blocks = [layout["title"], *layout["subtitles"], *layout["paragraphs"]]
    for block in blocks:
        if block["start_index"] and characters[block["start_index"] - 1] == " ":
            characters[block["start_index"] - 1] = "\n"
    spans = {np["id"]: Mention(np["first_char"], np["last_char"]) for np in record["nps"]}
    entities = tuple(Entity("", tuple(spans[m] for m in c["members"])) for c in record["coref"])
    document = from_text("".join(characters))
    return replace(_cut_at_lines(document), entities=entities, id=record["id"], genre="news")


def _cut_at_lines(document: Document) -> Document:
    starts = {document.word_range(sentence).start for sentence in document.sentences}
    for index, (before, word) in enumerate(pairwise(document.words), 1):
        if "\n" in document.text[before.end : word.start]:
            starts.add(index)
    edges = pairwise([*sorted(starts), len(document.words)])
    sentences = (Mention(document.words[a].start, document.words[b - 1].end) for a, b in edges)
    return replace(document, sentences=tuple(sentences))
