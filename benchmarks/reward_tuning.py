"""What tuning gains over the bundled resolver, as a mean of seeds and beside shuffled controls.

    python benchmarks/reward_tuning.py paper triples facts identity default --controls identity

The names are those of reward_designs.jsonnet. All runs share one process, so that the frozen
encoder and each reward read a text once. A cell has the mean change of F1, the deviation of the
seeds, and for CoNLL F1 the paired bootstrap's p-value.
"""

import argparse
import json
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean, pstdev
from tempfile import TemporaryDirectory
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.plugins import import_plugins
from allennlp.models.archival import load_archive

from erica_plugins.coref.bootstrap import paired_bootstrap
from erica_plugins.coref.metrics import GapMetrics
from erica_plugins.coref.scoring import count, scores
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.pieces import WordPieces
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.modeling.field import document_of
from erica_plugins.rewards.reward import Reward

DESIGNS = Path(__file__).with_name("reward_designs.jsonnet")
SETS = (
    "data/wikicoref/dev.conll",
    "data/gap/gap-validation.tsv",
    "data/gum/dev",
    "data/litbank/dev",
)
TEXT = "data/reward_sources/texts/wikipedia.jsonl"


class Result(NamedTuple):
    f1: float
    counts: np.ndarray | None = None
    """Those of each document, for CoNLL F1."""


@DocumentEncoder.register("remembering")
class Remembering(DocumentEncoder):
    """Every one of these must have the same frozen weights."""

    known: ClassVar[dict[str, DocumentVectors]] = {}

    def forward(self, documents: Sequence[WordPieces], *_: Any) -> list[DocumentVectors]:
        for pieces in documents:
            if str(pieces) not in self.known:
                [vectors] = super().forward([pieces])
                self.known[str(pieces)] = DocumentVectors(vectors.pieces, vectors.bounds)
        return [replace(self.known[str(pieces)]) for pieces in documents]


@cache
def reward_of(settings: str) -> Reward:
    return Reward.from_params(Params(json.loads(settings)))


@Reward.register("shared", constructor="of")
class Shared(Reward):
    @classmethod
    def of(cls, settings: str) -> Reward:
        return reward_of(settings)


def tuned(design: dict[str, Any], text: str, seed: int, shuffled: bool) -> Any:
    config = deepcopy(design)
    config |= {"train_data_path": text, "validation_data_path": None}
    config |= dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), seed)
    config["dataset_reader"]["seed"] = seed
    config["model"]["encoder"]["type"] = "remembering"
    config["trainer"]["checkpointer"] = {}
    callback = config["trainer"]["callbacks"][-1]
    reward = {"type": "shared", "settings": json.dumps(callback["reward"])}
    callback |= {"reward": reward, "seed": seed, "shuffle_rewards": shuffled}
    with TemporaryDirectory() as folder:
        return train_model(Params(config), folder, file_friendly_logging=True)


@torch.no_grad()
def evaluated(model: Any, instances: list[Any]) -> Result:
    gap, counts = GapMetrics(), []
    for instance in instances:
        gold, question = document_of(instance), instance["questions"].metadata
        [found] = model.eval().annotate([replace(gold, entities=None, labelled=None)])
        if question:
            gap(question, found)
        else:
            counts.append(count(gold.entity_ranges(), found.entity_ranges()))
    if not counts:
        return Result(gap.get_metric()["gap_f1"])
    return Result(scores(np.sum(counts, axis=0))["conll_f1"], np.array(counts))


def cell(before: Result, runs: Sequence[Result]) -> str:
    changes = [100 * (run.f1 - before.f1) for run in runs]
    text = f"{fmean(changes):+.2f} ± {pstdev(changes):.2f}"
    if before.counts is None:
        return text
    after = np.array([run.counts for run in runs]).mean(0)
    return (
        f"{text}, p {paired_bootstrap(before.counts, after, 10_000, 13)['conll_f1']['p_value']:.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--controls", nargs="+", default=[], metavar="NAME")
    parser.add_argument("--designs", default=DESIGNS)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--text", default=TEXT, help="none of the sets' documents may be in it")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--output", type=Path, default="runs/reward_tuning.md")
    args = parser.parse_args()
    import_plugins()
    designs = Params.from_file(args.designs).as_dict(quiet=True)
    frozen = {"model.encoder.type": "remembering", "model.encoder.frozen": True}
    start = load_archive("pretrained:coref", overrides=frozen)
    sets = [list(start.validation_dataset_reader.read(path)) for path in args.sets]
    before = [evaluated(start.model, instances) for instances in sets]
    rows = [["Tuning", *args.sets], ["none", *(f"{100 * result.f1:.2f}" for result in before)]]
    for name in args.names:
        for shuffled in (False, True) if name in args.controls else (False,):
            models = (tuned(designs[name], args.text, seed, shuffled) for seed in args.seeds)
            runs = [[evaluated(model, instances) for instances in sets] for model in models]
            cells = map(cell, before, zip(*runs, strict=True))
            rows.append([f"{name}, shuffled" if shuffled else name, *cells])
            args.output.parent.mkdir(parents=True, exist_ok=True)
            args.output.write_text("".join(f"| {' | '.join(row)} |\n" for row in rows), "utf-8")
    print(args.output.read_text("utf-8"))


if __name__ == "__main__":
    main()
