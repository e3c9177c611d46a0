"""Has the base size label texts, for the small relation model to learn from.

python -m recipes.distil [--sets SET...]

It writes DATA/SET.jsonl.
"""

from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import erica_plugins
from erica_plugins.formats.document_json import to_json
from recipes.relations import teachers
from recipes.relations.docred import read_docred
from recipes.relations.records import Json, read_json, read_lines, write_lines
from recipes.relations.tne import unread_openings
from recipes.schema.fields import HELD_OUT, read_fields
from recipes.schema.relabelling import relabelled

# Triples keep their scores, as soft labels, and so the doubtful ones teach too.
_LOWEST_SCORE = 0.05
_SURE_SCORE = 0.4
_OPENINGS = 2000


def field_texts() -> list[str]:
    """They keep the vectors that the heads for named labels have learned to read."""
    fields = (field for field in read_fields() if field.name not in HELD_OUT)
    return [record["text"] for field in fields for record in field.records()][::2]


def triples(data: Path) -> Iterator[Json]:
    teacher = erica_plugins.load("pretrained:relations-base", threshold=_LOWEST_SCORE)
    openings = unread_openings(data / "tne/train.jsonl")[:_OPENINGS]
    for found in teacher(openings + field_texts()):
        relations = tuple(replace(triple, evidence=()) for triple in found.relations or ())
        yield to_json(replace(found, relations=relations), with_words=True)


def completed_docred(data: Path) -> Iterator[Json]:
    records = read_docred(data / "docred/train.json")[:1500]
    return map(teachers.completed, records, teachers.guesses("pretrained:relations-base", records))


def sure_news(data: Path) -> Iterator[Json]:
    """The heads for named labels take no soft labels."""
    relations = read_json(data / "docred/rel_info.json")
    for record in islice(read_lines(data / "reading/distilled.jsonl"), _OPENINGS // 2):
        record["relations"] = [r for r in record["relations"] if r["score"] >= _SURE_SCORE]
        yield relabelled(record, relations)


SETS = {
    "reading/distilled": triples,
    "reading/distilled_docred": completed_docred,
    "schema/distilled": sure_news,
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    args = parser.parse_args()
    for name in args.sets:
        write_lines(args.data / f"{name}.jsonl", SETS[name](args.data))


if __name__ == "__main__":
    main()
