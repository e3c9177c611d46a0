"""What a resolution of a document earns."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from allennlp.common import Registrable
from more_itertools import chunked
from overrides import overrides

from erica_plugins.document import Document, Span
from erica_plugins.rewards.examples import Example, is_pronoun
from erica_plugins.rewards.moves import Move, moved
from erica_plugins.rewards.scorer import load_scorer
from erica_plugins.rewards.slots import Slots
from erica_plugins.text.openie.dependency_extractor import DependencyExtractor
from erica_plugins.text.openie.triples import TripleExtractor
from erica_plugins.text.rewriting import Rewriting

_TRIPLES_PER_BATCH = 1024


class Outcome(NamedTuple):
    reward: float
    triples: int = 0


class Reward(Registrable):
    default_implementation = "world_knowledge"

    def __call__(self, document: Document) -> Outcome:
        """The document's entities are its clusters of two or more mentions."""
        raise NotImplementedError

    def of_moves(self, document: Document, moves: Sequence[Move]) -> list[Outcome]:
        """What each move earns, made alone. Only the moves of one mention can be compared."""
        return [self(moved(document, move)) for move in moves]


class TripleReward(Reward):
    """Sums the scores of the triples that a mention touches, with its entity's name in its place.

    A triple that is left with a pronoun scores 0. `offset` is taken from each score: at 0.5 an
    implausible triple costs something, so that not every link pays.
    """

    def __init__(self, extractor: TripleExtractor | None = None, offset: float = 0.0) -> None:
        self._extractor = extractor or DependencyExtractor()
        self._offset = offset

    def score(self, examples: Sequence[Example]) -> list[float]:
        """From 0 to 1."""
        raise NotImplementedError

    def triples(self, document: Document, moves: Sequence[Move]) -> list[list[Example]]:
        """Those that each move is paid for."""
        return list(map(self._slots(document).after, moves))

    @overrides
    def __call__(self, document: Document) -> Outcome:
        entities = enumerate(document.entities or ())
        staying = [Move(mention, n) for n, entity in entities for mention in entity.mentions]
        outcomes = self.of_moves(document, staying)
        return Outcome(sum(o.reward for o in outcomes), sum(o.triples for o in outcomes))

    @overrides
    def of_moves(self, document: Document, moves: Sequence[Move]) -> list[Outcome]:
        return self._outcomes(self.triples(document, moves))

    def _slots(self, document: Document) -> Slots:
        return Slots(document, self._extractor(document.text, document.sentences))

    def _is_scored(self, example: Example) -> bool:
        return not (is_pronoun(example.subject) or is_pronoun(example.object))

    def _outcomes(self, groups: list[list[Example]]) -> list[Outcome]:
        scores = dict.fromkeys(chain(*groups), 0.0)
        for batch in chunked(list(filter(self._is_scored, scores)), _TRIPLES_PER_BATCH):
            scores.update(zip(batch, self.score(batch), strict=True))
        return [Outcome(sum(scores[e] - self._offset for e in own), len(own)) for own in groups]


@Reward.register("plausible_triples")
class PlausibleTriples(TripleReward):
    """`archive` is a reward model, which scores the triples."""

    def __init__(
        self, archive: str, extractor: TripleExtractor | None = None, offset: float = 0.0
    ) -> None:
        self._model = load_scorer(archive)
        super().__init__(extractor, offset)

    @overrides
    def score(self, examples: Sequence[Example]) -> list[float]:
        return self._model.score(examples)


@Reward.register("world_knowledge")
class WorldKnowledge(PlausibleTriples):
    """The paper's way: rewrites the text, and extracts the triples that hold a coreferent mention.

    So each move costs a rewriting of the whole document. The model also scores the triples that
    are left with a pronoun, unless `zero_pronouns` is set.
    """

    def __init__(
        self,
        archive: str,
        extractor: TripleExtractor | None = None,
        offset: float = 0.0,
        zero_pronouns: bool = False,
    ) -> None:
        super().__init__(archive, extractor, offset)
        self._zero_pronouns = zero_pronouns

    @overrides
    def __call__(self, document: Document) -> Outcome:
        return self._outcomes([self._rewritten(document)])[0]

    @overrides
    def triples(self, document: Document, moves: Sequence[Move]) -> list[list[Example]]:
        return [self._rewritten(moved(document, move)) for move in moves]

    @overrides
    def _is_scored(self, example: Example) -> bool:
        return not self._zero_pronouns or super()._is_scored(example)

    def _rewritten(self, document: Document) -> list[Example]:
        rewriting = Rewriting(document)
        holds_mention = _touches(
            rewriting.moved(mention)
            for entity in document.entities or ()
            for mention in entity.mentions
        )
        sentences = list(filter(holds_mention, map(rewriting.moved, document.sentences)))
        return [
            Example(triple.subject, triple.relation, triple.object)
            for triple in self._extractor(rewriting.text, sentences)
            if holds_mention(triple.subject_span) or holds_mention(triple.object_span)
        ]


def _touches(spans: Iterable[Span]) -> Callable[[Span], bool]:
    """A test of whether a span overlaps any of `spans`."""
    ordered = sorted(spans)
    starts = [span.start for span in ordered]
    furthest = [0, *accumulate((span.end for span in ordered), max)]
    return lambda span: furthest[bisect_left(starts, span.end)] > span.start
