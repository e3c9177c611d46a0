"""The metrics that `train` and `evaluate` report."""

from collections import defaultdict
from itertools import chain

import numpy as np
from allennlp.training.metrics import Metric
from overrides import overrides

from erica_plugins.coref.labels import listed_kinds
from erica_plugins.coref.scoring import count, precision_recall_f1, scores
from erica_plugins.document import Document, Span, WordRange
from erica_plugins.formats.clusters import PronounQuestion
from erica_plugins.parallel.distributed import from_all_processes
from erica_plugins.text.phrases import Kind, describe, plain


@Metric.register("coreference")
class CorefMetrics(Metric):
    """Scores with singletons kept, as the reference scorer does, and with them dropped."""

    def __init__(self) -> None:
        self.reset()

    @overrides
    def reset(self) -> None:
        self._counts = np.zeros((2, 4, 4))

    @overrides(check_signature=False)
    def __call__(self, gold: Document, found: Document) -> None:
        is_partial = listed_kinds(gold) is not None
        clusters = (
            gold.entity_ranges(),
            _listed(gold, found) if is_partial else found.entity_ranges(),
        )
        self._counts += [count(*clusters), count(*clusters, singletons=False)]

    @overrides
    def get_metric(self, reset: bool = False) -> dict[str, float]:
        kept, dropped = map(scores, np.sum(from_all_processes(self._counts), axis=0))
        if reset:
            self.reset()
        return kept | {"conll_f1_without_singletons": dropped["conll_f1"]}


@Metric.register("gap")
class GapMetrics(Metric):
    """F1 over each pronoun's two names, by the pronoun's gender. Empty if nothing was asked."""

    def __init__(self) -> None:
        self.reset()

    @overrides
    def reset(self) -> None:
        # For masculine and feminine: right, gold, right, predicted.
        self._counts = np.zeros((2, 4))
        self._questions = 0

    @overrides(check_signature=False)
    def __call__(self, question: PronounQuestion, found: Document) -> None:
        pronoun = found.word_range(question.pronoun)
        cluster = next((ranges for ranges in found.entity_ranges() if pronoun in ranges), [])
        words = [plain(word) for word in found.word_texts()]
        heads = [found.words[start + describe(words[start:end]).head] for start, end in cluster]
        feminine = describe([found.text_of(question.pronoun)]).kind == Kind.SHE
        self._questions += 1
        for name, is_gold in question.names:
            said = any(_overlap(head, name) for head in heads)
            self._counts[int(feminine)] += [said and is_gold, is_gold, said and is_gold, said]

    @overrides
    def get_metric(self, reset: bool = False) -> dict[str, float]:
        asked = sum(from_all_processes(self._questions))
        counts = np.sum(from_all_processes(self._counts), axis=0)
        if reset:
            self.reset()
        masculine, feminine, both = precision_recall_f1(np.vstack([counts, counts.sum(0)]))[2]
        metrics = {"gap_f1": both, "gap_masculine_f1": masculine, "gap_feminine_f1": feminine}
        return {name: float(value) for name, value in metrics.items() if asked}


def _listed(gold: Document, found: Document) -> list[list[WordRange]]:
    """The listed mentions, grouped as the found mentions with the same heads are."""
    words = [plain(word) for word in found.word_texts()]

    def head(span: WordRange) -> int:
        return span.start + describe(words[span.start : span.end]).head

    numbers = {head(span): n for n, ranges in enumerate(found.entity_ranges()) for span in ranges}
    clusters = defaultdict(list)
    for span in chain.from_iterable(gold.entity_ranges()):
        clusters[numbers.get(head(span), span)].append(span)
    return list(clusters.values())


def _overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end
