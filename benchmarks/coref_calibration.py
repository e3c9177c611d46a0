"""How often the resolver's links are right at each score, and the calibration that fits them.

python benchmarks/coref_calibration.py data/gum/dev data/wikicoref/dev.conll
"""

import json
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np
import torch
from allennlp.common.plugins import import_plugins
from allennlp.models.archival import load_archive
from sklearn.linear_model import LogisticRegression

from erica_plugins.coref.aliases import with_namings
from erica_plugins.coref.choices import Choice
from erica_plugins.coref.confidence import kind_of, leader, link_logits
from erica_plugins.coref.model import CorefResolver
from erica_plugins.document import Document
from erica_plugins.formats.coref_files import read_labelled_listings
from erica_plugins.text.naming import plain_words
from erica_plugins.text.phrases import describe

EDGES = (0.0, 0.5, 0.7, 0.8, 0.9, 1.0)


class Link(NamedTuple):
    kind: str
    logit: float
    score: float
    is_right: bool


def links(model: CorefResolver, gold: Document, choices: Sequence[Choice]) -> Iterator[Link]:
    """A link is right if one gold cluster has the heads of the mention and of its leader."""
    words = plain_words(gold)
    numbers = {
        start + describe(words[start:end]).head: number
        for number, ranges in enumerate(gold.entity_ranges())
        for start, end in ranges
    }
    choices = with_namings(gold, choices, model.traits.types if model.traits else ())
    choice_at = {choice.candidate.words: choice for choice in choices}
    for ranges in model.decoder(choices, singletons=False):
        cluster = [choice_at[words] for words in ranges]
        truth = [numbers.get(c.candidate.words.start + c.candidate.phrase.head) for c in cluster]
        scores, first = model.calibration(cluster), leader(cluster)
        for index, logit in link_logits(cluster).items():
            other = truth[0 if index == first else first]
            is_right = other is not None and truth[index] == other
            yield Link(kind_of(cluster[index]), logit, scores[index], is_right)


def fitted(found: Sequence[Link]) -> dict[str, list[float]]:
    """For `model.calibration`."""
    result = {}
    for kind in sorted({link.kind for link in found}):
        own = [link for link in found if link.kind == kind]
        fit = LogisticRegression().fit([[x.logit] for x in own], [x.is_right for x in own])
        result[kind] = [round(float(value), 2) for value in (fit.coef_[0, 0], fit.intercept_[0])]
    return result


def reliability(found: Sequence[Link]) -> dict[str, object]:
    scores, right = np.array([(link.score, link.is_right) for link in found]).T
    bins = np.digitize(scores, EDGES[1:-1])
    rows = {
        f"{EDGES[b]} to {EDGES[b + 1]}": {
            "links": int((bins == b).sum()),
            "mean_score": round(scores[bins == b].mean(), 3),
            "right": round(right[bins == b].mean(), 3),
        }
        for b in np.unique(bins)
    }
    error = sum(abs((scores - right)[bins == b].sum()) for b in np.unique(bins)) / len(scores)
    return {"calibration_error": round(error, 3), **rows}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--archive", default="pretrained:coref")
    args = parser.parse_args()
    import_plugins()
    model = cast(CorefResolver, load_archive(args.archive).model).eval()
    model.encoder.merge_adapters()
    every: list[Link] = []
    for path in args.paths:
        documents = (listing.document for listing in read_labelled_listings(path))
        with torch.no_grad():
            found = [link for d in documents for link in links(model, d, model.choices(d))]
        print(json.dumps({"path": path, **reliability(found)}))
        every += found
    print(json.dumps({"path": "all", **reliability(every), "fitted": fitted(every)}))


if __name__ == "__main__":
    main()
