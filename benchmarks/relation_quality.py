"""What int8, pruning, rules and the resolver do to relation scores, and their calibration.

python benchmarks/relation_quality.py data/redocred --plot docs/calibration.png
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.predictors import Predictor
from matplotlib.figure import Figure

import erica_plugins
from erica_plugins.document import Document
from erica_plugins.formats.documents import read_labelled_documents
from erica_plugins.modeling.field import RELATIONS, labels_of
from erica_plugins.relations.evaluation.calibration import Calibration
from erica_plugins.relations.evaluation.matching import match_by_mention
from erica_plugins.relations.evaluation.metrics import RelationMetrics
from erica_plugins.relations.evaluation.scoring import gold_evidence
from erica_plugins.relations.pairs.rules import RelationRules

COLUMNS = ("precision", "recall", "f1", "ign_f1", "end_to_end_f1", "evidence_f1_of_correct")
EDGES = np.arange(0.05, 1.1, 0.1)


def scored(model: Any, gold: Sequence[Document], cut: float | None = None) -> RelationMetrics:
    metrics = RelationMetrics()
    for document in gold:
        (vectors,) = model.encode([document])
        given, found = (
            model.annotate_encoded(version, vectors, cut or float(model.threshold))
            for version in (document, replace(document, entities=None))
        )
        metrics(document, given, found, model.training_facts)
    return metrics


def report(name: str, metrics: RelationMetrics, threshold: float) -> None:
    scores = metrics.get_metric(threshold=threshold)
    print(f"| {name} | " + " | ".join(f"{100 * scores[c]:.2f}" for c in COLUMNS) + " |", flush=True)


def plot(metrics: RelationMetrics, path: str) -> None:
    """Each half of the predictions is calibrated anew on the other, so none scores its own fit."""
    figure = Figure(figsize=(4.6, 4.2), layout="tight")
    axes = figure.add_subplot(xlabel="score", ylabel="share that is right")
    axes.plot([0, 1], [0, 1], color="grey", linewidth=1)
    for label, given in (("entities given", True), ("from raw text", False)):
        halves = np.array_split(metrics.outcomes(given), 2)
        for rows, other in zip(halves, [half.copy() for half in reversed(halves)], strict=True):
            calibration = Calibration()
            calibration.fit(*other.T)
            rows[:, 0] = calibration(rows[:, 0])
        table = np.concatenate(halves)
        bins = [table[np.digitize(table[:, 0], EDGES) == number] for number in range(1, len(EDGES))]
        axes.plot(
            *np.array([rows.mean(0) for rows in bins if len(rows) >= 20]).T, "o-", label=label
        )
        print(f"{label}: {bins[7][:, 1].mean():.1%} of {len(bins[7])} near 0.8 are right")
    axes.legend()
    figure.savefig(path, dpi=100)


def with_the_resolver(archive: str, gold: Sequence[Document]) -> None:
    print("\n| From raw text | F1 | Evidence F1 of correct triples |\n|---|---|---|")
    ways: dict[str, Any] = {
        "no resolver": {"coref_model": None},
        "added": {},
        "fed": {"feed_coref": True},
    }
    for name, settings in ways.items():
        extractor = erica_plugins.load(archive, **settings)
        extractor._model.reads_references = False
        right = facts = both = sentences = 0
        for document in gold:
            (found,) = extractor.annotate([replace(document, entities=None)])
            matches = match_by_mention(found.entities or (), document.entities or ())
            missing: dict[Any, set[int]] = gold_evidence(document)
            facts += len(missing) + len(found.relations or ())
            for r in found.relations or ():
                wanted = missing.pop((matches[r.head], matches[r.tail], r.relation), None)
                right += wanted is not None
                if wanted:
                    both += len(wanted.intersection(r.evidence))
                    sentences += len(wanted) + len(r.evidence)
        print(f"| {name} | {200 * right / facts:.2f} | {200 * both / sentences:.2f} |", flush=True)


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with train.json and dev.json")
    parser.add_argument("--archive", default="pretrained:relations")
    parser.add_argument("--plot", default="calibration.png")
    args = parser.parse_args()
    train, dev = (
        [d for _, d in read_labelled_documents(args.data / f"{s}.json")] for s in ("train", "dev")
    )
    print(f"| Run | {' | '.join(COLUMNS)} |\n" + "|---" * (len(COLUMNS) + 1) + "|")
    model: Any
    for name, int8 in (("fp32", False), ("int8", True)):
        overrides = {"model.encoder.reduced_precision": int8}
        model = Predictor.from_path(args.archive, overrides=overrides)._model
        metrics = scored(model, dev, cut=0.05)
        report(name, metrics, threshold := float(model.threshold))
    rules = RelationRules(labels_of(model.vocab, RELATIONS))
    rules.learn(train)
    changes = {"no pruner": ("pruner", None), "no learned evidence": ("evidence", None)}
    changes |= {"no rules": ("rules", None)} if model.rules else {"rules": ("rules", rules)}  # type: ignore[dict-item]
    for name, (part, changed) in changes.items():
        own = getattr(model, part)
        setattr(model, part, changed)
        report(f"int8, {name}", scored(model, dev), threshold)
        setattr(model, part, own)
    plot(metrics, args.plot)
    with_the_resolver(args.archive, dev)


if __name__ == "__main__":
    main()
