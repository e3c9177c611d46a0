"""Writes written_train.jsonl and written_dev.jsonl: `python -m recipes.relations.written`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Mapping
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

from recipes.relations.records import write_lines
from recipes.relations.written.compose import Grammar, Writer
from recipes.relations.written.facts import Fact, label
from recipes.relations.written.names import Names, read_pools
from recipes.relations.written.patterns import HERE, Words, read_sections

_TERSE_SHARE = 0.3
Record = dict[str, Any]
Pools = Mapping[str, list[str]]


def training_records(pools: Pools, count: int, seed: int) -> Iterator[Record]:
    random, words = Random(seed), Words()
    grammar = Grammar(read_sections(HERE.glob("train/*.txt")), words)
    names = Names(pools, words, held_out=False)
    for number in range(count):
        writer = Writer(grammar, names, random)
        text = writer.terse_text() if random.random() < _TERSE_SHARE else writer.text()
        yield {"id": f"written-train-{number}", **writer.draft.record(text)}


def _question(fact: Fact, traits: list[str]) -> Record:
    """A fact as the relations from its head to its tail that would assert it."""
    facts, _ = label([fact], [], traits)
    ends = fact[1:]
    return {"head": ends[0], "tail": ends[1], "relations": [f[0] for f in facts if f[1:] == ends]}


def dev_records(pools: Pools, count: int, seed: int) -> Iterator[Record]:
    random, words = Random(seed), Words()
    grammar = Grammar(read_sections(HERE.glob("dev/*.txt")), words)
    names = Names(pools, words, held_out=True)
    patterns = [(s.name, pattern) for s in grammar.sections for pattern in s.patterns]
    for number, (kind, pattern) in enumerate(islice(cycle(patterns), count)):
        writer = Writer(grammar, names, random)
        draft = writer.draft
        yield {
            "id": f"written-dev-{number}",
            **draft.record(writer.whole(pattern)),
            "kind": kind,
            "stated": [_question(fact, draft.traits) for fact in draft.stated],
            "unstated": [_question(fact, draft.traits) for fact in draft.tempting],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"), help="the unpacked data sets")
    parser.add_argument("--output", type=Path, default=Path("data/reading"))
    parser.add_argument("--train", type=int, default=32_000, help="how many training texts")
    parser.add_argument("--dev", type=int, default=600, help="how many dev texts")
    parser.add_argument("--seed", type=int, default=13)
    args = parser.parse_args()
    pools = read_pools(args.data)
    write_lines(args.output / "written_dev.jsonl", dev_records(pools, args.dev, args.seed))
    write_lines(args.output / "written_train.jsonl", training_records(pools, args.train, args.seed))


if __name__ == "__main__":
    main()
