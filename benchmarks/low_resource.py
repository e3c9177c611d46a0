"""Fine-tunes encoders on 1% and 10% of Re-DocRED's training documents, and prints a table.

    python benchmarks/low_resource.py plain=MODEL_NAME erica=FOLDER

A run that has finished is not repeated.
"""

import argparse
import json
from pathlib import Path
from statistics import mean, stdev

import _jsonnet
from allennlp.commands.train import train_model
from allennlp.common import Params

RECIPE = "training_configs/lib/low_resource.libsonnet"
METRICS = ("f1", "ign_f1")


def run(folder: Path, model_name: str, fraction: float, seed: int) -> dict[str, float]:
    if not (folder / "metrics.json").exists():
        arguments = {"model_name": model_name, "fraction": fraction, "seed": seed}
        codes = {name: json.dumps(value) for name, value in arguments.items()}
        config = json.loads(_jsonnet.evaluate_file(RECIPE, tla_codes=codes))
        train_model(Params(config), folder, force=True, file_friendly_logging=True)
    metrics = json.loads((folder / "metrics.json").read_text())
    return {name: 100 * metrics[f"validation_{name}"] for name in METRICS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoders", nargs="+", metavar="LABEL=ENCODER")
    parser.add_argument("--fractions", nargs="+", type=float, default=[0.01, 0.1])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--runs", type=Path, default=Path("runs/low_resource"))
    args = parser.parse_args()
    columns = [f"{fraction:.0%} {name}" for fraction in args.fractions for name in METRICS]
    print("| Encoder | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 1) + "|")
    for label, _, model_name in (encoder.partition("=") for encoder in args.encoders):
        cells = []
        for fraction in args.fractions:
            results = [
                run(args.runs / f"{label}-{fraction}-{seed}", model_name, fraction, seed)
                for seed in args.seeds
            ]
            for scores in ([result[name] for result in results] for name in METRICS):
                spread = f" ± {stdev(scores):.1f}" if len(scores) > 1 else ""
                cells.append(f"{mean(scores):.1f}{spread}")
        print(f"| {label} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
