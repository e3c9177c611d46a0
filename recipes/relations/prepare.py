"""Writes the real texts that the bundled relation model learns from, as DATA/reading/SET.jsonl.

python -m recipes.relations.prepare [SET...]

`docred` needs an earlier relation archive, and both it and `redocred` need a resolver's archive.
`tne_news` downloads a tagger. What those models say is kept in DATA/reading/cache.
"""

import argparse
import random
from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path

from recipes.relations import teachers
from recipes.relations.conventions import Capitals, Conventions
from recipes.relations.docred import read_docred
from recipes.relations.knowledgenet import knowledgenet_records
from recipes.relations.knowledgenet_facts import has_only_names
from recipes.relations.names import read_fewnerd, read_uner
from recipes.relations.pairs import read_core, read_fewrel
from recipes.relations.records import SEED, Json, read_json, read_lines, remembered, write_lines
from recipes.relations.references import referenced
from recipes.relations.tagger import tag_texts
from recipes.relations.tne import news_records, read_articles

SETS = (
    "knowledgenet",
    "fewrel",
    "core",
    "uner",
    "fewnerd",
    "tne_news",
    "redocred",
    "docred",
    "dev_redocred",
    "dev_knowledgenet",
)


class Sets:
    """One method for each name in `SETS`."""

    def __init__(
        self, data: Path, relation_teacher: str, coref_teacher: str, resolved: int
    ) -> None:
        self._data = data
        self._cache = data / "reading" / "cache"
        self._relation_teacher = relation_teacher
        self._coref_teacher = coref_teacher
        self._resolved = resolved

    def knowledgenet(self) -> Iterable[Json]:
        return knowledgenet_records(read_lines(self._data / "knowledgenet/train.jsonl"))

    def fewrel(self) -> Iterable[Json]:
        relations = read_json(self._data / "docred/rel_info.json")
        return read_fewrel(self._data / "fewrel", relations, self._conventions, self._capitals)

    def core(self) -> Iterable[Json]:
        return read_core(self._data / "core/train.json")

    def uner(self) -> Iterable[Json]:
        return read_uner(self._data / "uner/train.iob2", self._conventions)

    def fewnerd(self) -> Iterable[Json]:
        return read_fewnerd(self._data / "fewnerd", self._conventions, self._capitals)

    def tne_news(self) -> Iterable[Json]:
        articles = read_articles(self._data / "tne/train.jsonl")
        texts = [paragraph for paragraphs in articles.values() for paragraph in paragraphs]
        tags = remembered(self._cache / "tags.jsonl", texts, tag_texts)
        return news_records(articles, tags, self._conventions)

    def redocred(self) -> Iterable[Json]:
        return self._with_references(self._redocred)

    def docred(self) -> Iterable[Json]:
        by_text = {record["text"]: record for record in self._docred}
        guesses = remembered(
            self._cache / "docred_guesses.jsonl",
            list(by_text),
            lambda texts: teachers.guesses(self._relation_teacher, [by_text[t] for t in texts]),
        )
        records = [teachers.completed(record, guesses[text]) for text, record in by_text.items()]
        return self._with_references(records[: self._resolved]) + records[self._resolved :]

    def dev_redocred(self) -> Iterable[Json]:
        return read_docred(self._data / "redocred/dev.json")

    def dev_knowledgenet(self) -> Iterable[Json]:
        rows = read_lines(self._data / "knowledgenet/dev.jsonl")
        return knowledgenet_records(filter(has_only_names, rows))

    def _with_references(self, records: list[Json]) -> list[Json]:
        clusters = remembered(
            self._cache / "clusters.jsonl",
            [record["text"] for record in records],
            partial(teachers.clusters, self._coref_teacher),
        )
        return [referenced(record, clusters[record["text"]]) for record in records]

    @cached_property
    def _docred(self) -> list[Json]:
        return read_docred(self._data / "docred/train.json")

    @cached_property
    def _redocred(self) -> list[Json]:
        return read_docred(self._data / "redocred/train.json")

    @cached_property
    def _conventions(self) -> Conventions:
        return Conventions(self._docred, self._redocred)

    @cached_property
    def _capitals(self) -> Capitals:
        documents = read_json(self._data / "docred/train.json")
        return Capitals(sentence for document in documents for sentence in document["sents"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"default: all of {', '.join(SETS)}")
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--relation-teacher", default="data/reading/teachers/relations.tar.gz")
    parser.add_argument("--coref-teacher", default="data/reading/teachers/coref.tar.gz")
    parser.add_argument(
        "--resolved", type=int, default=1500, help="how many of DocRED's documents get references"
    )
    args = parser.parse_args()
    if unknown := sorted(set(args.sets) - set(SETS)):
        parser.error(f"no such set: {', '.join(unknown)}")
    sets = Sets(args.data, args.relation_teacher, args.coref_teacher, args.resolved)
    for name in args.sets or SETS:
        records = list(getattr(sets, name)())
        random.Random(SEED).shuffle(records)
        write_lines(args.data / "reading" / f"{name}.jsonl", records)
        words = sum(len(record["text"].split()) for record in records)
        facts = sum(len(record["relations"]) for record in records)
        print(f"{name}: {len(records):,} records, {words:,} words, {facts:,} triples", flush=True)


if __name__ == "__main__":
    main()
