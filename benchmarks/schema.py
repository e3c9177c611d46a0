"""How well labels work that are named at run time, on sets that no bundled model learned from.

python benchmarks/schema.py [--only fewrel] [--limit 100] [--errors 20]
"""

import argparse
import json
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

# The readers of the data sets are beside the package, and are not installed with it.
sys.path.append(str(Path(__file__).parents[1]))

import erica_plugins
from erica_plugins.document import Document
from erica_plugins.modeling.ratios import ratio
from recipes.relations.records import Json, entity, overlap, read_json
from recipes.relations.typed_text import Span, typed
from recipes.schema.typed_things import tag_runs

FIELDS = ("ai", "literature", "music", "politics", "science")
CONLL04_TYPES = {"Peop": "person", "Org": "organization", "Loc": "location", "Other": "other"}
CONLL04_RELATIONS = {
    "Work_For": ("works for", "Peop", "Org"),
    "Kill": ("killed", "Peop", "Peop"),
    "OrgBased_In": ("based in", "Org", "Loc"),
    "Live_In": ("lives in", "Peop", "Loc"),
    "Located_In": ("located in", "Loc", "Loc"),
}
TIMED = {
    "entities": [
        *("person", "company", "place", "date", "product", "event", "award", "creative work"),
    ],
    "relations": [
        *("works for", "supplies", "competes with", "lives in", "makes", "won", "wrote"),
        *("took part in", "acquired", "based in", "married to", "happened on"),
    ],
}
_DRAWS, _EXAMPLES, _SEED = 4, 5, 13

Figures = Iterator[tuple[str, str]]


@dataclass
class Run:
    data: Path
    load: Callable[..., Any]
    limit: int | None
    errors: list[str] = field(default_factory=list)

    def sample(self, items: Sequence[Any]) -> list[Any]:
        return random.Random(_SEED).sample(items, min(self.limit or len(items), len(items)))


def fewrel(run: Run) -> Figures:
    """Each quarter of the sentences has its own examples, which are not scored."""
    sets, wordings = (read_json(run.data / f"fewrel/{n}.json") for n in ("unseen_dev", "pid2name"))
    records = {wordings[key][0]: list(map(_pair_record, own)) for key, own in sets.items()}
    labels = [{"name": wordings[key][0], "description": wordings[key][1]} for key in sets]
    used = _DRAWS * _EXAMPLES
    cases = run.sample([(name, one) for name, own in records.items() for one in own[used:]])
    yield "FewRel, name and description: accuracy", f"{_accuracy(run, labels, cases):.1%}"
    scores = []
    for draw in range(_DRAWS):
        shown = [
            label | {"examples": list(map(_example, records[label["name"]][draw:used:_DRAWS]))}
            for label in labels
        ]
        scores.append(_accuracy(run, shown, cases[draw::_DRAWS]))
    yield "the same, with 5 examples each", f"{statistics.mean(scores):.1%}"


def _pair_record(example: Json) -> Json:
    text = typed([example["tokens"]])
    spans = [text.span(example[end][2][0][0], example[end][2][0][-1] + 1) for end in "ht"]
    return {"text": text.text, "entities": [entity(text.text, [span], None) for span in spans]}


def _example(record: Json) -> Json:
    head, tail = (found["mentions"][0] for found in record["entities"])
    return {"text": record["text"], "head": head, "tail": tail}


def _accuracy(run: Run, labels: list[Json], cases: Sequence[tuple[str, Json]]) -> float:
    documents = run.load(schema={"relations": labels}, threshold=0)([r for _, r in cases])
    right = 0
    for (wanted, record), document in zip(cases, documents, strict=True):
        best = next(r.relation for r in document.relations if (r.head, r.tail) == (0, 1))
        right += best == wanted
        if best != wanted:
            ends = " > ".join(found["name"] for found in record["entities"])
            run.errors.append(f"{best}, not {wanted}: {ends}: {record['text']}")
    return right / len(cases)


def conll04(run: Run) -> Figures:
    """A found mention matches if it shares half of the longer span, as in reading.py."""
    records = run.sample(read_json(run.data / "conll04/dev.json"))
    texts = [typed([record["tokens"]]) for record in records]
    for title, spelt, restricts in (
        ("CoNLL04, names with head and tail types: F1", False, True),
        ("the same, names alone", False, False),
        ("the same, the set's own codes with types", True, True),
    ):
        types = {key: key if spelt else name for key, name in CONLL04_TYPES.items()}
        names = {key: key if spelt else name for key, (name, *_) in CONLL04_RELATIONS.items()}
        relations = [
            {"name": names[key]} | ({"head": types[h], "tail": types[t]} if restricts else {})
            for key, (_, h, t) in CONLL04_RELATIONS.items()
        ]
        extractor = run.load(schema={"entities": list(types.values()), "relations": relations})
        outcomes: list[tuple[float, bool]] = []
        for record, text, found in zip(
            records, texts, extractor([text.text for text in texts]), strict=True
        ):
            gold = [
                (text.span(*fact[:2]), names[fact[4]], text.span(*fact[2:4]))
                for fact in record["relations"]
            ]
            outcomes += _judged(run, found, gold)
        right, facts = sum(ok for _, ok in outcomes), sum(len(r["relations"]) for r in records)
        yield title, _f1(right, len(outcomes), facts)
        if restricts and not spelt:
            for low, high in ((0.4, 0.6), (0.6, 0.8), (0.8, 1.01)):
                own = [ok for score, ok in outcomes if low <= score < high]
                share = f"{ratio(sum(own), len(own)):.0%} of {len(own)}"
                yield f"right, of those that score {low} to {min(high, 1)}", share


def _judged(
    run: Run, document: Document, gold: list[tuple[Span, str, Span]]
) -> Iterator[tuple[float, bool]]:
    entities = document.entities or ()

    def matches(number: int, span: Span) -> bool:
        longer = partial(max, span[1] - span[0])
        mentions = entities[number].mentions
        return any(2 * overlap(m, span) >= longer(m.end - m.start) for m in mentions)

    faults = []
    for r in document.relations or ():
        same = (f for f in gold if f[1] == r.relation)
        fact = next((f for f in same if matches(r.head, f[0]) and matches(r.tail, f[2])), None)
        if fact:
            gold.remove(fact)
        else:
            head, tail = (entities[end].name for end in (r.head, r.tail))
            faults.append(f"wrong: {head} > {r.relation} > {tail} {r.score:.2f}")
        yield r.score or 0, fact is not None
    text = document.text
    faults += [f"missed: {text[slice(*h)]} > {name} > {text[slice(*t)]}" for h, name, t in gold]
    run.errors += ["\n    ".join([text, *faults])] if faults else []


def crossner(run: Run) -> Figures:
    """Spans and types must be exact. The names are spelt as in the files: "politicalparty"."""
    scores = []
    for name in FIELDS:
        blocks = (run.data / f"crossner/{name}_dev.txt").read_text("utf-8").strip().split("\n\n")
        sentences = [list(zip(*map(str.split, b.split("\n")), strict=True)) for b in blocks]
        types = sorted({tag[2:] for _, tags in sentences for tag in tags if tag != "O"})
        extractor = run.load(coref_model=None, schema={"entities": types, "relations": []})
        counts: Counter[str] = Counter()
        for words, tags in run.sample(sentences):
            text = typed([words])
            gold = {(text.span(*place), kind) for place, kind in tag_runs(tags)}
            found = {(tuple(m), e.type) for e in extractor(text.text).entities for m in e.mentions}
            counts.update(right=len(gold & found), found=len(found), gold=len(gold))
            for fault, own in (("wrong", found - gold), ("missed", gold - found)):
                listed = [f"{text.text[slice(*span)]}/{kind}" for span, kind in sorted(own)]
                run.errors += [f"{fault}: {listed}"] if own else []
        scores.append(ratio(2 * counts["right"], counts["found"] + counts["gold"]))
        yield f"CrossNER, {name}: F1", _f1(counts["right"], counts["found"], counts["gold"])
    yield "CrossNER: mean F1", f"{statistics.mean(scores):.1%}"


def speed(run: Run) -> Figures:
    """CPU time on Re-DocRED's texts, as the median of rounds that take turns."""
    texts = [typed(d["sents"]).text for d in run.sample(read_json(run.data / "redocred/dev.json"))]
    mixed = {
        "relations": [*TIMED["relations"], *(f"P{n}" for n in (17, 19, 20, 26, 27, 50, 57, 69))]
    }
    for title, coref in (("all of extract", {}), ("with no resolver", {"coref_model": None})):
        extractors = [run.load(schema=schema, **coref) for schema in (None, TIMED, mixed)]
        rounds = [[_seconds(extractor, texts) for extractor in extractors] for _ in range(4)][1:]
        for column, labels in enumerate(("20 named labels", "12 named and 8 bundled"), 1):
            times = statistics.median(row[column] / row[0] for row in rounds)
            yield f"time with {labels}, over that with no schema: {title}", f"{times:.2f}"


def _seconds(extractor: Callable[[list[str]], list[Document]], texts: list[str]) -> float:
    started = time.process_time()
    for document in extractor(texts):
        json.dumps(erica_plugins.to_json(document))
    return time.process_time() - started


def _f1(right: int, found: int, gold: int) -> str:
    parts = f"precision {ratio(right, found):.1%}, recall {ratio(right, gold):.1%}"
    return f"{ratio(2 * right, found + gold):.1%} ({parts})"


def main() -> None:
    works = {work.__name__: work for work in (fewrel, conll04, crossner, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--model", default="pretrained:relations-whole")
    parser.add_argument("--coref-model", default="pretrained:coref", help='or "none"')
    parser.add_argument("--only", nargs="+", choices=works, default=list(works))
    parser.add_argument("--limit", type=int, help="a seeded sample of each set's texts")
    parser.add_argument("--errors", type=int, default=0, help="print so many faults of each set")
    args = parser.parse_args()
    coref = None if args.coref_model == "none" else args.coref_model
    print("| Work | Figure |\n|---|---|")
    for name in args.only:
        run = Run(args.data, partial(erica_plugins.load, args.model, coref_model=coref), args.limit)
        for title, figure in works[name](run):
            print(f"| {title} | {figure} |", flush=True)
        for error in random.Random(_SEED).sample(run.errors, min(args.errors, len(run.errors))):
            print(error, file=sys.stderr)


if __name__ == "__main__":
    main()
