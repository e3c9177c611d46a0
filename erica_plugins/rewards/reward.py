"""What a resolution of a document earns."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

from allennlp.common import Registrable
from allennlp.models.archival import load_archive
from overrides import overrides

from erica_plugins.document import Document, Span
from erica_plugins.errors import InputError
from erica_plugins.rewards.examples import Example
from erica_plugins.rewards.model import UniversalSchema
from erica_plugins.text.openie.dependency_extractor import DependencyExtractor
from erica_plugins.text.openie.triples import TripleExtractor
from erica_plugins.text.rewriting import Rewriting


class Outcome(NamedTuple):
    reward: float
    triples: int = 0


class Reward(Registrable):
    default_implementation = "world_knowledge"

    def __call__(self, document: Document) -> Outcome:
        """The document's entities are its clusters of two or more mentions."""
        raise NotImplementedError


@Reward.register("world_knowledge")
class WorldKnowledge(Reward):
    """Rewrites the text, and sums the scores of the triples that hold a coreferent mention.

    `archive` is a `universal_schema` model. `offset` is taken from each score: at 0.5 an
    implausible triple costs something, so that not every link pays.
    """

    def __init__(
        self, archive: str, extractor: TripleExtractor | None = None, offset: float = 0.0
    ) -> None:
        model = load_archive(archive).model
        if not isinstance(model, UniversalSchema):
            raise InputError(f"{archive}: holds a {type(model).__name__}, and not a reward model")
        self._model = model.eval()
        self._extractor = extractor or DependencyExtractor()
        self._offset = offset

    @overrides
    def __call__(self, document: Document) -> Outcome:
        rewriting = Rewriting(document)
        holds_mention = _touches(
            rewriting.moved(mention)
            for entity in document.entities or ()
            for mention in entity.mentions
        )
        sentences = list(filter(holds_mention, map(rewriting.moved, document.sentences)))
        scores = self._model.score(
            [
                Example(triple.subject, triple.relation, triple.object)
                for triple in self._extractor(rewriting.text, sentences)
                if holds_mention(triple.subject_span) or holds_mention(triple.object_span)
            ]
        )
        return Outcome(sum(scores) - self._offset * len(scores), len(scores))


def _touches(spans: Iterable[Span]) -> Callable[[Span], bool]:
    """A test of whether a span overlaps any of `spans`."""
    ordered = sorted(spans)
    starts = [span.start for span in ordered]
    furthest = [0, *accumulate((span.end for span in ordered), max)]
    return lambda span: furthest[bisect_left(starts, span.end)] > span.start
