"""CPU time and memory of merging, for 1,000 and 10,000 made-up documents. It runs no model.

    python benchmarks/merging_speed.py

A document has 16 entities and 20 triples. Names are drawn from pools that grow with the number of
documents, a few of them very often, in full and in short forms.
"""

import argparse
import json
import random
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from memory import peak_megabytes

import erica_plugins
from erica_plugins import Document, Entity, Mention, Relation
from erica_plugins.document import Span

_SYLLABLES = ["dal", "mark", "kel", "var", "or", "vik", "bren", "moor", "sa", "lo", "tor", "ne"]
_TRADES = ["Freight", "Bank", "Systems", "Mills"]
_TYPES = ["PER", "ORG", "LOC", "TIME"]
_RELATIONS = [
    *(("PER", "P108", "ORG"), ("PER", "P19", "LOC"), ("PER", "P26", "PER")),
    *(("PER", "P569", "TIME"), ("ORG", "P355", "ORG"), ("ORG", "P159", "LOC")),
    *(("LOC", "P131", "LOC"), ("LOC", "P150", "LOC"), ("LOC", "P17", "LOC")),
]
_OF_EACH_TYPE = 4
_TRIPLES = 20


def word(number: int) -> str:
    syllables = [_SYLLABLES[number % len(_SYLLABLES)]]
    while number := number // len(_SYLLABLES):
        syllables.append(_SYLLABLES[number % len(_SYLLABLES)])
    return "".join(syllables).title()


def name(type_: str, pool: int, chance: random.Random) -> str:
    number = int(pool ** chance.random()) + len(_SYLLABLES)
    firm = f"{word(number)} {_TRADES[number % len(_TRADES)]}"
    forms = {
        "PER": [f"{word(number % 97)} {word(number)}"] * 4 + [word(number)],
        "ORG": [firm, f"{firm} Ltd", word(number)],
        "LOC": [word(number)],
        "TIME": [f"{number % 28 + 1} May {1900 + number % 120}", str(1900 + number % 120)],
    }
    return chance.choice(forms[type_])


def documents(count: int) -> Iterator[Document]:
    chance = random.Random(0)
    for number in range(count):
        text, sentences, entities = "", [], []
        for type_ in _TYPES * _OF_EACH_TYPE:
            start, own = len(text), name(type_, 10 * count, chance)
            text += f"{own} stands in a sentence of about the length that one has in the news. "
            sentences.append(Span(start, len(text) - 1))
            entities.append(Entity(own, (Mention(start, start + len(own)),), type_))
        relations = []
        for head_type, relation, tail_type in chance.choices(_RELATIONS, k=_TRIPLES):
            head, tail = (
                _TYPES.index(type_) + len(_TYPES) * chance.randrange(_OF_EACH_TYPE)
                for type_ in (head_type, tail_type)
            )
            relations.append(Relation(head, tail, relation, None, chance.uniform(0.5, 1), (head,)))
        yield Document(text, (), tuple(sentences), tuple(entities), tuple(relations), number)


def measure(count: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        start = time.process_time()
        for _ in documents(count):
            pass
        made = time.process_time()
        graph = erica_plugins.merge(documents(count), Path(folder, "graph.duckdb"))
        merged = time.process_time()
        erica_plugins.to_json(graph.query(f"{word(48)} {_TRADES[0]}"))
        return {
            "merge_seconds": round(merged - made - (made - start), 2),
            "query_seconds": round(time.process_time() - merged, 2),
            "file_mb": round(graph.path.stat().st_size / 1e6),
            "peak_mb": round(peak_megabytes()),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[1000, 10_000])
    args = parser.parse_args()
    erica_plugins.merge(documents(1))  # The imports are not timed.
    runs = {count: measure(count) for count in args.counts}
    first, *_, last = (runs[count]["merge_seconds"] / count for count in args.counts)
    print(json.dumps({**runs, "time_per_document_ratio": round(last / first, 2)}, indent=2))


if __name__ == "__main__":
    main()
