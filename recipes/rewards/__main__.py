"""Writes the texts that rewards learn from, with no labels, and their knowledge base."""

import json
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from more_itertools import unique_everseen

from erica_plugins.document import Document
from erica_plugins.formats.coref_files import read_listings
from erica_plugins.rewards.texts import read_summaries
from recipes.rewards.facts import build_facts
from recipes.rewards.held_out import HeldOut

_WORDS = 1000
# Those whose licences the bundled resolver's card lists.
_GUM_GENRES = (
    *("academic", "bio", "court", "interview", "news", "voyage"),
    *("conversation", "speech", "textbook", "vlog"),
)


def _openings(data: Path, *sources: str) -> Iterator[Document]:
    return (document for _, document in read_summaries([data / s for s in sources], _WORDS))


def _other(data: Path) -> Iterator[Document]:
    yield from _openings(data, "tne/train.jsonl")
    paths = [data / "litbank/train", *(data / f"gum/train/GUM_{g}_*" for g in _GUM_GENRES)]
    yield from (listing.document for listing in read_listings(paths))


PARTS: dict[str, Callable[[Path], Iterable[Document]]] = {
    "wikipedia": lambda data: _openings(data, "wikipedia"),
    "docred": lambda data: _openings(
        data, "docred/train.json", "redocred/train.json", "docred_unlabelled/documents.json"
    ),
    "other": _other,
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--output", type=Path, default=Path("data/reward_sources"))
    args = parser.parse_args()
    (args.output / "texts").mkdir(parents=True, exist_ok=True)
    held_out = HeldOut.read(args.data)
    for part, read in PARTS.items():
        # Of two copies of an article, one could be in the training set and the other in dev.
        found = list(unique_everseen(read(args.data), key=lambda d: d.title or d.text))
        kept = [d for d in found if not held_out.has(d.title, d.text)]
        lines = (json.dumps({"id": d.id, "title": d.title, "text": d.text}) + "\n" for d in kept)
        (args.output / f"texts/{part}.jsonl").write_text("".join(lines), "utf-8")
        words = sum(len(document.words) for document in kept)
        print(f"{part}: {len(kept)} documents, {words} words; {len(found) - len(kept)} held out")
    print(json.dumps(build_facts(args.data, args.output / "kb.duckdb")))


if __name__ == "__main__":
    main()
