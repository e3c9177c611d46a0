"""Pairwise precision and recall of merging, where the entities' ids are known.

    python benchmarks/merging.py knowledgenet data/knowledgenet/dev.jsonl
    python benchmarks/merging.py wikipedia data/wikipedia --part test

A pair is two entities in different documents, both with a known id. The ids are hidden from
merging. KnowledgeNet gives the mentions, their grouping in a document, and the facts. On Wikipedia
the relation model finds all three in each article's opening, and an entity's id is the page that
one of its mentions links to.
"""

import argparse
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby
from math import comb
from pathlib import Path
from typing import Any, NamedTuple

import erica_plugins
from erica_plugins import Document, Entity, Mention, Relation
from erica_plugins.document import Span
from erica_plugins.formats.records import read_records
from erica_plugins.formats.results import from_result, to_result
from erica_plugins.knowledge.corpus.articles import Article, Redirect
from erica_plugins.knowledge.corpus.inputs import input_files, read_input
from erica_plugins.knowledge.corpus.wikipedia.wikitext import Link, prose

_OPENING_CHARACTERS = 5000
# The head's type, Wikidata's property, and the tail's type.
_PROPERTIES = {
    "CEO": ("ORG", "P169", "PER"),
    "CHILD_OF": ("PER", "P8810", "PER"),
    "DATE_FOUNDED": ("ORG", "P571", "TIME"),
    "DATE_OF_BIRTH": ("PER", "P569", "TIME"),
    "DATE_OF_DEATH": ("PER", "P570", "TIME"),
    "EDUCATED_AT": ("PER", "P69", "ORG"),
    "EMPLOYEE_OR_MEMBER_OF": ("PER", "P108", "ORG"),
    "FOUNDED_BY": ("ORG", "P112", "PER"),
    "HEADQUARTERS": ("ORG", "P159", "LOC"),
    "NATIONALITY": ("PER", "P27", "LOC"),
    "PLACE_OF_BIRTH": ("PER", "P19", "LOC"),
    "PLACE_OF_RESIDENCE": ("PER", "P551", "LOC"),
    "POLITICAL_AFFILIATION": ("PER", "P102", "ORG"),
    "SPOUSE": ("PER", "P26", "PER"),
    "SUBSIDIARY_OF": ("ORG", "P749", "ORG"),
}

Known = tuple[Document, list[str | None]]
"""A document, and the true id of each of its entities."""


class Outcome(NamedTuple):
    document: int
    true: str
    merged: str
    name: str
    type: str | None


def knowledgenet(path: Path) -> Iterator[Known]:
    rows = sorted((row for _, row in read_records(path)), key=lambda row: row["passage"])
    for name, own in groupby(rows, lambda row: row["passage"].partition(":")[0]):
        yield _joined(name, own)


def _joined(name: str, rows: Iterable[dict[str, Any]]) -> Known:
    """The passages of one document. Arguments that are pronouns or descriptions are no names."""
    text, sentences, triples = "", [], []
    mentions: defaultdict[tuple[str | None, str, str], set[Mention]] = defaultdict(set)
    for row in rows:
        sentences.append(Span(len(text), len(text) + len(row["text"])))
        text += row["text"] + "\n"
        head_type, relation, tail_type = _PROPERTIES[row["property"]]
        for fact in row["facts"]:
            ends = []
            for end, type_ in ((fact["subject"], head_type), (fact["object"], tail_type)):
                ends.append((end["qid"], "" if end["qid"] else end["text"], type_))
                if _is_name(end["text"]):
                    offset = sentences[-1].start
                    mentions[ends[-1]].add(Mention(offset + end["start"], offset + end["end"]))
            triples.append((ends[0], ends[1], relation, len(sentences) - 1))
    numbers = {key: number for number, key in enumerate(mentions)}
    entities = tuple(
        Entity(text[slice(*min(own))], tuple(sorted(own)), type_)
        for (*_, type_), own in mentions.items()
    )
    relations = tuple(
        Relation(numbers[head], numbers[tail], relation, evidence=(sentence,))
        for head, tail, relation, sentence in triples
        if head in numbers and tail in numbers
    )
    document = Document(text, (), tuple(sentences), entities, relations, name)
    return document, [None if type_ == "TIME" else qid for qid, _, type_ in mentions]


def _is_name(text: str) -> bool:
    from spacy.lang.en.stop_words import STOP_WORDS

    return text == "US" or any(
        not word.islower() and word.lower() not in STOP_WORDS for word in text.split()
    )


def wikipedia(folder: Path, part: str, model: str) -> Iterator[Known]:
    """Half of the articles are for choosing the rules, and the other half for the result."""
    pages = [p for f in input_files([folder / "xml", folder / "wikitext"]) for p in read_input(f)]
    redirects = dict(page for page in pages if isinstance(page, Redirect))
    articles = {
        page.title: page.content
        for page in pages
        if isinstance(page, Article)
        and ("dev", "test")[zlib.crc32(str(page.title).encode()) % 2] == part
    }
    extract = erica_plugins.load(model, None)
    for title, markup in articles.items():
        text, links = prose(markup)
        if len(text) > _OPENING_CHARACTERS:
            text = text[: text.rfind(". ", 0, _OPENING_CHARACTERS) + 1]
        document = extract({"id": title, "text": text})
        titles = [_linked(entity, links) for entity in document.entities or ()]
        yield document, [title and redirects.get(title, title) for title in titles]


def _linked(entity: Entity, links: list[Link]) -> str | None:
    titles = {link.title for link in links if link.span in entity.mentions}
    return titles.pop() if len(titles) == 1 and entity.type not in ("TIME", "NUM") else None


def outcomes(known: list[Known]) -> list[Outcome]:
    merged = erica_plugins.merge(document for document, _ in known).documents()
    return [
        Outcome(number, true, str(after.id), before.name, before.type)
        for number, ((document, ids), result) in enumerate(zip(known, merged, strict=True))
        for true, before, after in zip(
            ids, document.entities or (), result.entities or (), strict=True
        )
        if true
    ]


def scores(found: list[Outcome]) -> dict[str, float | None]:
    def pairs(keys: list[Hashable]) -> int:
        in_documents = Counter(zip(keys, (outcome.document for outcome in found), strict=True))
        every, inner = (sum(comb(n, 2) for n in c.values()) for c in (Counter(keys), in_documents))
        return every - inner

    true, joined = pairs([o.true for o in found]), pairs([o.merged for o in found])
    right = pairs([(o.true, o.merged) for o in found])
    return {
        "entities": len(found),
        "true_pairs": true,
        "precision": round(right / joined, 3) if joined else None,
        "recall": round(right / true, 3) if true else None,
    }


def cached(known: Iterable[Known], path: Path | None) -> list[Known]:
    if path and path.exists():
        return [(from_result(result), ids) for result, ids in json.loads(path.read_text())]
    listed = list(known)
    if path:
        path.write_text(json.dumps([(to_result(d, True), ids) for d, ids in listed]))
    return listed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", choices=["knowledgenet", "wikipedia"])
    parser.add_argument("path", type=Path)
    parser.add_argument("--part", choices=["dev", "test"], default="test", help="of Wikipedia")
    parser.add_argument("--model", default="pretrained:relations")
    parser.add_argument("--cache", type=Path, help="a file that keeps the model's output")
    args = parser.parse_args()
    is_wikipedia = args.data == "wikipedia"
    read = wikipedia(args.path, args.part, args.model) if is_wikipedia else knowledgenet(args.path)
    known = cached(read, args.cache)
    found = outcomes(known)
    types = sorted({outcome.type or "" for outcome in found})
    by_type = {type_: scores([o for o in found if o.type == type_]) for type_ in types}
    baseline = scores([o._replace(merged=f"{o.type} {o.name.casefold()}") for o in found])
    report = {"documents": len(known), **scores(found), "by_type": by_type}
    print(json.dumps(report | {"same_spelling_and_type": baseline}, indent=2))


if __name__ == "__main__":
    main()
