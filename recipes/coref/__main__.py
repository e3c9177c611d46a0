"""Writes each part of the resolver's training data, as our JSON lines."""

import json
import re
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from random import Random

from erica_plugins.document import Document
from erica_plugins.formats.coref_files import read_listings
from erica_plugins.formats.document_json import to_json
from recipes.coref.edits import stretches, with_other_names
from recipes.coref.gum import gum, gum_spoken
from recipes.coref.news import news
from recipes.coref.pronouns import gap, winobias
from recipes.coref.wikipedia import articles, two_lives
from recipes.coref.written.grammar import written

# One word, and no adjective such as "Danish".
_PLACE = re.compile(r"[A-Z][a-z]+(?<!an)(?<!ish)(?<!ese)(?<!ch)")


def _gum(data: Path, random: Random) -> Iterable[Document]:
    for document in gum(data):
        yield from stretches(document, 1100)
        yield from stretches(with_other_names(document, random), 600)
        yield from stretches(with_other_names(document, random), 400)


def _gum_spoken(data: Path, random: Random) -> Iterable[Document]:
    for document in gum_spoken(data):
        yield from (*stretches(document, 1100), *stretches(document, 400))


def _litbank(data: Path, random: Random) -> Iterable[Document]:
    for listing in read_listings(data / "litbank/train"):
        yield from stretches(replace(listing.document, scheme="litbank"), 1100)


def _gap(data: Path, random: Random) -> Iterable[Document]:
    for document in gap(data / "gap/gap-development.tsv"):
        yield from (document, with_other_names(document, random))


def _wikipedia(data: Path, random: Random) -> Iterable[Document]:
    documents = list(articles(data / "docred/train.json", 2500))
    for document in (*documents, *two_lives(documents, 500, random)):
        yield with_other_names(document, random) if random.random() < 0.5 else document


def _written(data: Path, random: Random) -> Iterable[Document]:
    records = json.loads((data / "docred/train.json").read_text("utf-8"))
    named = (m for record in records for entity in record["vertexSet"] for m in entity)
    places = {m["name"] for m in named if m["type"] == "LOC" and _PLACE.fullmatch(m["name"])}
    return written(16_000, sorted(places), random)


PARTS: dict[str, Callable[[Path, Random], Iterable[Document]]] = {
    "gum": _gum,
    "gum_spoken": _gum_spoken,
    "litbank": _litbank,
    "gap": _gap,
    "wikipedia": _wikipedia,
    "news": lambda data, _: news(data / "tne/train.jsonl", 2000),
    "winobias": lambda data, _: winobias(data / "winobias"),
    "written": _written,
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--output", type=Path, default=Path("data/resolver"))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    for part in args.parts:
        documents = list(PARTS[part](args.data, Random(part)))
        records = (to_json(d, with_words=True) | {"scheme": d.scheme} for d in documents)
        lines = "".join(json.dumps(record) + "\n" for record in records)
        (args.output / f"{part}.jsonl").write_text(lines, "utf-8")
        print(f"{part}: {len(documents)} documents, {sum(len(d.words) for d in documents)} words")


if __name__ == "__main__":
    main()
