"""How well `extract` reads raw text: the web, newswire, Wikipedia, long files, invented names.

python benchmarks/reading.py [--only conll04] [--limit 100] [--errors 20] [--sweep]

The texts with invented names are model-written. `short` is in fixtures/, and was written without
sight of the training patterns. `python -m recipes.relations.written` makes `written`, from harder
wordings.
"""

import argparse
import random
import sys
import textwrap
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

# The readers of the data sets are beside the package, and are not installed with it.
sys.path.append(str(Path(__file__).parents[1]))

import reading_cases
from reading_scores import Case, Tally, score

import erica_plugins
from erica_plugins.document import Document
from erica_plugins.modeling.ratios import ratio

ROOT = Path(__file__).resolve().parents[1]
SOURCES = {
    "knowledgenet": (reading_cases.knowledgenet_cases, "knowledgenet/dev.jsonl"),
    "conll04": (reading_cases.conll04_cases, "conll04/dev.json"),
    "redocred": (reading_cases.redocred_cases, "redocred/dev.json"),
    "joined": (reading_cases.redocred_cases, "redocred/dev.json"),
    "short": (reading_cases.short_cases, str(ROOT / "fixtures/reading/cases.tsv")),
    "written": (reading_cases.written_cases, "reading/written_dev.jsonl"),
}
INVENTED = {"short": "invented names", "written": "harder wordings"}
SWEEP = (0.2, 0.3, 0.35, 0.4, 0.5, 0.6)
_SEED = 13
_TEXT_SHOWN = 1500

Run = tuple[Sequence[Case], Sequence[Document]]


def cases_of(name: str, data: Path, limit: int | None = None, joiner: str = "\n\n") -> list[Case]:
    """`limit` takes a seeded sample, which for `joined` holds the documents of `redocred`."""
    read, path = SOURCES[name]
    cases = read(data / path)
    if limit is not None and limit < len(cases):
        cases = random.Random(_SEED).sample(cases, limit)
    return reading_cases.joined(cases, joiner) if name == "joined" else cases


def figures(tallies: Mapping[str, Tally]) -> dict[str, float]:
    """Those of the six figures that the tallies give, as fractions."""
    titles = {"knowledgenet": "KnowledgeNet", "conll04": "CoNLL04", "redocred": "Re-DocRED"}
    found = {f"{title}, F1": tallies[name].f1 for name, title in titles.items() if name in tallies}
    if {"redocred", "joined"} <= tallies.keys():
        share = ratio(tallies["joined"].f1, tallies["redocred"].f1)
        found["25 documents to a file, as a share of that"] = share
    for name, title in INVENTED.items():
        if name in tallies:
            found[f"{title}: stated facts found"] = tallies[name].recall
            found[f"{title}: unstated facts asserted"] = tallies[name].unstated_asserted
    return found


def print_table(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        for row in (heading, ["---"] * len(heading), *rows):
            cells = (f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in row)
            print(f"| {' | '.join(cells)} |")
        print()


def print_report(runs: Mapping[str, Run]) -> None:
    tallies = {name: score(*run) for name, run in runs.items()}
    print_table(["Figure", "Value"], list(figures(tallies).items()))
    print_table(
        ["Set", "Facts", "Precision", "Recall", "F1", "Both ends found", "Right at 0.7 to 0.9"],
        [
            (
                *(name, t.facts, t.precision, t.recall, t.f1, ratio(t.both_ends, t.facts)),
                _part(sum(t.near_eight_tenths), len(t.near_eight_tenths)),
            )
            for name, t in tallies.items()
            if name not in INVENTED
        ],
    )
    for name in (name for name in INVENTED if name in runs):
        texts = list(zip(*runs[name], strict=True))
        rows = []
        for kind in sorted({case.kind for case, _ in texts}):
            pairs = [pair for pair in texts if pair[0].kind == kind]
            t = score([case for case, _ in pairs], [document for _, document in pairs])
            rows.append((kind, _part(t.found, t.facts), _part(t.asserted, t.unstated)))
        print_table([f"Kind, in {name}", "Stated found", "Unstated asserted"], rows)


def print_sweep(runs: Mapping[str, Run]) -> None:
    tallies = [{name: score(*run, cut) for name, run in runs.items()} for cut in SWEEP]
    columns = [figures(at_cut) for at_cut in tallies]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    if "joined" in runs:
        rows.append(["25 documents to a file, F1", *(at_cut["joined"].f1 for at_cut in tallies)])
    print_table(["Threshold", *map(str, SWEEP)], rows)


def print_errors(runs: Mapping[str, Run], count: int) -> None:
    for name, run in runs.items():
        errors = score(*run).errors
        for text, faults in random.Random(_SEED).sample(errors, min(count, len(errors))):
            print(f"[{name}] {textwrap.shorten(text, _TEXT_SHOWN)}", *faults, sep="\n    ")


def _part(count: int, total: int) -> str:
    return f"{count / total:.1%} of {total}" if total else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--model", default="pretrained:relations")
    parser.add_argument("--coref-model", default="pretrained:coref", help='or "none"')
    parser.add_argument("--only", nargs="+", action="extend", choices=SOURCES, metavar="SET")
    parser.add_argument("--limit", type=int, help="a seeded sample of each set's texts")
    parser.add_argument("--joiner", default=r"\n\n", help="between the documents of a file")
    parser.add_argument("--errors", type=int, default=0, help="print the faults of so many texts")
    cut = parser.add_mutually_exclusive_group()
    cut.add_argument("--threshold", type=float)
    cut.add_argument("--sweep", action="store_true", help="print the figures at several thresholds")
    args = parser.parse_args()
    names = args.only or list(SOURCES)
    for path in (args.data / SOURCES[name][1] for name in names):
        if not path.exists():
            parser.error(f"{path}: no such file; --only leaves its set out")
    extractor = erica_plugins.load(
        args.model,
        None if args.coref_model == "none" else args.coref_model,
        threshold=min(SWEEP) if args.sweep else args.threshold,
    )
    runs: dict[str, Run] = {}
    for name in names:
        cases = cases_of(name, args.data, args.limit, args.joiner.replace(r"\n", "\n"))
        started = time.perf_counter()
        runs[name] = cases, extractor([case.text for case in cases])
        rate = len(cases) / (time.perf_counter() - started)
        print(f"{name}: {rate:.1f} texts a second", file=sys.stderr)
    print_errors(runs, args.errors)
    if args.sweep:
        print_sweep(runs)
    else:
        print_report(runs)


if __name__ == "__main__":
    main()
