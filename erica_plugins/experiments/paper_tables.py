"""Reproduces a table of the paper, with a training run for each encoder, partition and seed."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import _jsonnet
from allennlp.common.params import parse_overrides, with_overrides

from erica_plugins.errors import InputError
from erica_plugins.experiments.runs import train_once

_LABEL = re.compile(r"\w[\w.+-]*")


@dataclass(frozen=True)
class Table:
    """`path` is a Jsonnet function of `model_name`, `seed` and `paper` that lists experiments.

    Empty `tasks` or `fractions` select all.
    """

    path: str
    tasks: Sequence[str] = ()
    fractions: Sequence[float] = ()
    paper: bool = False
    overrides: str = ""

    def experiments(self, model_name: str, seed: int) -> list[dict[str, Any]]:
        arguments = {"model_name": model_name, "seed": seed, "paper": self.paper}
        codes = {name: json.dumps(value) for name, value in arguments.items()}
        try:
            listed = json.loads(_jsonnet.evaluate_file(self.path, tla_codes=codes))
        except RuntimeError as error:
            raise InputError(f"{self.path}: not a table: {error}") from None
        if not isinstance(listed, list):
            raise InputError(f"{self.path}: not a table; see the files in tables/")
        for key, chosen in (("task", self.tasks), ("fraction", self.fractions)):
            known = list(dict.fromkeys(experiment[key] for experiment in listed))
            if unknown := [value for value in chosen if value not in known]:
                raise InputError(f"{self.path}: has no {key} {unknown[0]}; choose from {known}")
            listed = [experiment for experiment in listed if experiment[key] in (chosen or known)]
        return listed

    def lines(
        self, encoders: Mapping[str, str], seeds: Sequence[int], folder: Path
    ) -> Iterator[str]:
        """The Markdown table, a row for each encoder, then the paper's rows."""
        if odd := [label for label in encoders if not _LABEL.fullmatch(label)]:
            raise InputError(f"the label {odd[0]!r} names a folder: use letters, digits and . + -")
        columns = [c for experiment in self.experiments("", 0) for c in experiment["columns"]]
        yield _row("Encoder", [column["name"] for column in columns])
        yield "|---" * (len(columns) + 1) + "|"
        for label, model_name in encoders.items():
            by_seed = [self._scores(model_name, seed, folder / label) for seed in seeds]
            yield _row(label, list(map(_mean_and_spread, zip(*by_seed, strict=True))))
        published = [dict(column["paper"]) for column in columns]
        for name in dict.fromkeys(name for figures in published for name in figures):
            cells = [f"{figures[name]:.1f}" if name in figures else "" for figures in published]
            yield _row(f"paper: {name}", cells)

    def _scores(self, model_name: str, seed: int, folder: Path) -> list[float]:
        scores = []
        for experiment in self.experiments(model_name, seed):
            run = folder / f"{experiment['task']}-{experiment['fraction']}-{seed}"
            with redirect_stdout(sys.stderr):
                train_once(
                    with_overrides(experiment["config"], parse_overrides(self.overrides)), run
                )
            metrics = json.loads((run / "metrics.json").read_bytes())
            for key in (column["metric"] for column in experiment["columns"]):
                if key not in metrics:
                    raise InputError(f"{run / 'metrics.json'}: {key}: is missing")
                scores.append(100 * metrics[key])
        return scores


def _mean_and_spread(scores: Sequence[float]) -> str:
    return f"{mean(scores):.1f}" + (f" ± {stdev(scores):.1f}" if len(scores) > 1 else "")


def _row(label: str, cells: Sequence[str]) -> str:
    return f"| {' | '.join([label, *cells])} |"
