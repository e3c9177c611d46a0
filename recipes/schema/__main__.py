"""Writes what the heads for named labels learn from, as DATA/schema/SET.jsonl and labels.json.

python -m recipes.schema

It needs DATA/reading/, from recipes.relations.prepare and recipes.relations.written.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from recipes.relations.conventions import Capitals, Conventions
from recipes.relations.docred import read_docred
from recipes.relations.records import Json, read_json, read_lines, write_lines
from recipes.schema import single_pairs, typed_things
from recipes.schema.catalogue import Wikidata, public_labels
from recipes.schema.fields import HELD_OUT, read_fields
from recipes.schema.relabelling import relabelled
from recipes.schema.sayings import Composer, verb_labels

_READING = {"redocred": 400, "knowledgenet": 2699, "written_train": 3500, "tne_news": 900}


def public_sets(
    data: Path, wikidata: Wikidata, types: Collection[str]
) -> Iterator[tuple[str, Iterable[Json]]]:
    docred = data / "docred/train.json"
    conventions = Conventions(read_docred(docred), read_docred(data / "redocred/train.json"))
    capitals = Capitals(sentence for record in read_json(docred) for sentence in record["sents"])
    for name, sentences in (
        ("fewrel", single_pairs.capped(single_pairs.fewrel(data / "fewrel", capitals), 80)),
        ("tekgen", single_pairs.capped(single_pairs.tekgen(data / "tekgen"), 35)),
    ):
        yield name, single_pairs.wikidata_records(sentences, wikidata, conventions)
    for name, sentences in (
        ("core", single_pairs.capped(single_pairs.core(data / "core/train.json"), 130)),
        (
            "semeval",
            single_pairs.capped(single_pairs.semeval(data / "semeval/TRAIN_FILE.TXT"), 180),
        ),
    ):
        yield name, single_pairs.own_records(sentences)
    yield "fewnerd", typed_things.read_fewnerd(data / "fewnerd", 110)
    yield "multiconer2", typed_things.read_multiconer(data / "multiconer2/train.conll", types, 100)
    yield "bc5cdr", typed_things.read_bc5cdr(data / "bc5cdr/train.txt", 100)
    relations = read_json(data / "docred/rel_info.json")
    for name, count in _READING.items():
        records = islice(read_lines(data / "reading" / f"{name}.jsonl"), count)
        yield name, (relabelled(record, relations) for record in records)


def said_sets(data: Path, relations: Sequence[Json]) -> Iterator[tuple[str, Iterable[Json]]]:
    """Each label's own wordings in made-up texts, with things from the texts that state it."""
    things = defaultdict(list)
    for name in ("fields", "fewrel", "tekgen", "core", "written_train"):
        for record in read_lines(data / "schema" / f"{name}.jsonl"):
            for fact in record["relations"]:
                ends = (record["entities"][fact[end]]["name"] for end in ("head", "tail"))
                things[fact["relation"]].append(list(ends))
    names = sorted({name for own in things.values() for ends in own for name in ends})
    composer = Composer(relations, things, [name for name in names if name[0].isupper()])
    keys = (entry["id"] for entry in relations)
    counts = {key: 32 if key.startswith("verbs/") else 6 if key in things else 3 for key in keys}
    yield "sayings", chain.from_iterable(map(composer.records, counts, counts.values()))
    yield "goods", composer.with_goods(50)


def write_sets(folder: Path, sets: Iterable[tuple[str, Iterable[Json]]]) -> set[str]:
    """Gives the relations that they label."""
    used: set[str] = set()
    for name, found in sets:
        write_lines(folder / f"{name}.jsonl", records := list(found))
        for record in records:
            used.update(record["labelled"]["relations"])
            used.update(fact["relation"] for fact in record["relations"])
        words = sum(len(record["text"].split()) for record in records)
        print(f"{name}: {len(records):,} records, {words:,} words", flush=True)
    return used


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=Path("data"))
    data = parser.parse_args().data
    wikidata, fields = Wikidata(data / "wikidata_properties"), read_fields()
    types, relations = public_labels()
    learned = [field for field in fields if field.name not in HELD_OUT]
    written = {
        "fields": chain.from_iterable(field.records() for field in learned),
        "fields_swapped": chain.from_iterable(field.records(swapped=True) for field in learned),
        "dev_fields": chain.from_iterable(f.records() for f in fields if f not in learned),
    }
    public = public_sets(data, wikidata, [entry["id"] for entry in types])
    used = write_sets(data / "schema", chain(written.items(), public))
    types += [entry for field in fields for entry in field.types]
    relations += [entry for field in learned for entry in field.relations] + verb_labels()
    properties = {*filter(wikidata.allows, used), *wikidata.between_things()}
    relations += map(wikidata.entry, sorted(properties))
    write_sets(data / "schema", said_sets(data, relations))
    relations += [entry for field in fields if field not in learned for entry in field.relations]
    labels = json.dumps({"entities": types, "relations": relations}, ensure_ascii=False, indent=1)
    (data / "schema/labels.json").write_text(labels, encoding="utf-8")
    print(f"labels: {len(types):,} types, {len(relations):,} relations")


if __name__ == "__main__":
    main()
