"""Both tables of the world-knowledge paper, from the output of `allennlp distill`.

    python benchmarks/reward_tables.py rewards runs/distill
    python benchmarks/reward_tables.py resolvers runs/distill/coref_* runs/shuffled/coref_distill

Each resolver is compared with the supervised one by the paired bootstrap of `allennlp compare`.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from allennlp.models.archival import load_archive
from allennlp.predictors import Predictor
from more_itertools import chunked

from erica_plugins.coref.bootstrap import compare_files
from erica_plugins.coref.predictor import ConllPredictor
from erica_plugins.rewards.examples import read_examples

SETS = ("kg/dev", "text/dev", "joint/dev", "kg/test")
KEYS = ("data/wikicoref/dev.conll", "data/gum/dev")


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def archive_of(run: Path) -> Path:
    return run / "model.tar.gz" if run.is_dir() else run


def reward_table(args: argparse.Namespace) -> None:
    sets = [list(read_examples(args.data / f"{name}.jsonl")) for name in SETS]
    print_row("Accuracy / F1 / AUC", *SETS)
    for run in sorted(args.run.glob("reward_*")):
        model, cells = load_archive(archive_of(run)).model.eval().requires_grad_(False), []
        for examples in sets:
            for batch in chunked(examples, 1024):
                model(batch)
            metrics = model.get_metrics(reset=True)
            cells.append(" / ".join(f"{100 * metrics[m]:.1f}" for m in ("accuracy", "f1", "auc")))
        print_row(run.name, *cells)


def responses(archive: Path | str, folder: Path) -> list[Path]:
    predictor = cast(ConllPredictor, Predictor.from_path(archive, "coreference_conll"))
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{index}.conll" for index in range(len(KEYS))]
    for key, path in zip(KEYS, paths, strict=True):
        outputs = predictor.predict_documents([document for _, document in predictor.read(key)])
        path.write_text("".join(predictor.dump_file(outputs)), encoding="utf-8")
    return paths


def resolver_table(args: argparse.Namespace) -> None:
    print_row("CoNLL F1", *(cell for key in KEYS for cell in (key, "change", "p")))
    with TemporaryDirectory() as scratch:
        before = responses(args.baseline, Path(scratch, "before"))
        for run in args.runs:
            after, cells = responses(archive_of(run), Path(scratch, "after")), []
            for files in zip(KEYS, before, after, strict=True):
                compared = compare_files(*files, singletons=True, samples=10_000, seed=13)
                f1 = cast(dict[str, float], compared["conll_f1"])
                cells += [f"{100 * f1['second']:.2f}", f"{100 * f1['difference']:+.2f}"]
                cells += [f"{f1['p_value']:.3f}"]
            print_row(run, *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    tables = parser.add_subparsers(required=True)
    rewards = tables.add_parser("rewards")
    rewards.add_argument("run", type=Path)
    rewards.add_argument("--data", type=Path, default="data/rewards")
    rewards.set_defaults(table=reward_table)
    resolvers = tables.add_parser("resolvers")
    resolvers.add_argument("runs", nargs="+", type=Path)
    resolvers.add_argument("--baseline", default="pretrained:coref")
    resolvers.set_defaults(table=resolver_table)
    args = parser.parse_args()
    args.table(args)


if __name__ == "__main__":
    main()
