"""Public sets of fine entity types: Few-NERD, MultiCoNER II and BC5CDR."""

import ast
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from recipes.relations.records import SEED, Json, entity, names_only, triple
from recipes.relations.typed_text import Span, typed

_MOST_WORDS = 45
_BROAD = {
    "person": "common/person",
    "organization": "common/organisation",
    "location": "common/location",
    "building": "common/building",
    "art": "common/creative work",
    "event": "common/event",
    "product": "common/product",
    "OtherPER": "common/person",
    "ORG": "common/organisation",
    "PublicCorp": "common/company",
    "PrivateCorp": "common/company",
    "OtherLOC": "common/location",
    "Facility": "common/building",
    "OtherPROD": "common/product",
}


def read_fewnerd(folder: Path, each: int) -> list[Json]:
    """A task's files label only its six types. One such as "person-other" is never complete."""

    def key_of(tag: str) -> str:
        return _BROAD[tag.partition("-")[0]] if tag.endswith("-other") else f"fewnerd/{tag}"

    records: list[Json] = []
    for line in (folder / "tasks.txt").read_text(encoding="utf-8").splitlines():
        task, tags = line.split("\t")
        complete = [key_of(tag) for tag in ast.literal_eval(tags) if not tag.endswith("-other")]
        for path in sorted(folder.glob(f"task_{task}/*.txt")):
            records += _tagged(path, key_of, complete)
    return _balanced(records, each)


def read_multiconer(path: Path, keys: Collection[str], each: int) -> list[Json]:
    complete = [key for key in keys if key.startswith("multiconer2/")]
    records = _tagged(path, lambda tag: _BROAD.get(tag, f"multiconer2/{tag}"), complete)
    return _balanced(records, each)


def _tagged(path: Path, key_of: Callable[[str], str], complete: Sequence[str]) -> Iterator[Json]:
    for number, block in enumerate(path.read_text(encoding="utf-8").split("\n\n")):
        rows = [row for line in block.split("\n") if len(row := line.split()) > 1]
        rows = [row for row in rows if row[:2] != ["#", "id"]]
        if len(rows) <= _MOST_WORDS and (runs := list(tag_runs([row[-1] for row in rows]))):
            text = typed([[row[0] for row in rows]])
            names = [(text.span(*words), key_of(tag)) for words, tag in runs]
            if all(text.text[slice(*span)].strip() for span, _ in names):
                yield names_only(f"{path.parent.name}:{number}", text.text, names, complete)


def tag_runs(tags: Sequence[str]) -> Iterator[tuple[Span, str]]:
    """Tags are BIO or IO."""
    begun, marks = 0, []
    for tag in tags:
        begun += tag.startswith("B-")
        marks.append((begun, tag[2:] if tag[1:2] == "-" else tag))
    for (_, tag), run in groupby(range(len(tags)), key=marks.__getitem__):
        if tag != "O":
            indexes = list(run)
            yield (indexes[0], indexes[-1] + 1), tag


def _balanced(records: Iterable[Json], each: int) -> list[Json]:
    """A record is kept if one of its types has been kept in fewer than `each`."""
    shuffled, kept, counts = list(records), [], Counter[str]()
    random.Random(SEED).shuffle(shuffled)
    for record in shuffled:
        types = {found["type"] for found in record["entities"]}
        if any(counts[kind] < each for kind in types):
            counts.update(types)
            kept.append(record)
    return kept


def read_bc5cdr(path: Path, count: int) -> Iterator[Json]:
    for block in path.read_text(encoding="utf-8").strip().split("\n\n")[:count]:
        title, abstract, *rows = block.split("\n")
        text = " ".join(line.split("|", 2)[2] for line in (title, abstract))
        things: defaultdict[tuple[str, str], list[Span]] = defaultdict(list)
        facts = []
        for _, start, end, *rest in (row.split("\t") for row in rows):
            if start == "CID":
                facts.append((end, rest[0]))
            else:
                words, kind, concept, *_ = rest
                things[words if concept == "-1" else concept, kind].append((int(start), int(end)))
        numbers = {concept: number for number, (concept, _) in enumerate(things)}
        yield {
            "id": title.partition("|")[0],
            "text": text,
            "entities": [entity(text, own, f"bc5cdr/{kind}") for (_, kind), own in things.items()],
            "relations": [
                triple(numbers[head], numbers[tail], "bc5cdr/CID")
                for head, tail in facts
                if {head, tail} <= numbers.keys()
            ],
            "labelled": {
                "types": ["bc5cdr/Chemical", "bc5cdr/Disease"],
                "relations": ["bc5cdr/CID"],
            },
        }
