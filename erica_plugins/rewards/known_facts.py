"""Joins the two papers: ERICA's model says which fact a triple states, and a graph if it holds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from allennlp.models.archival import load_archive
from overrides import overrides

from erica_plugins.document import Document, Entity, Mention
from erica_plugins.errors import InputError
from erica_plugins.knowledge.kb.base import KnowledgeBase
from erica_plugins.relations.model import RelationExtractor
from erica_plugins.rewards.examples import Example
from erica_plugins.rewards.reward import Reward, TripleReward
from erica_plugins.text.openie.triples import TripleExtractor
from erica_plugins.text.segmentation import from_text

_UNKNOWN = 0.5
_LEAST_SCORE = 0.05


@Reward.register("known_facts")
class KnownFacts(TripleReward):
    """A triple scores above a half if `kb` has its fact, and below if `kb` has only rivals of it.

    `model` is a relation model whose labels are the ids of `kb`'s relations.
    """

    def __init__(
        self,
        kb: str,
        model: str = "pretrained:relations",
        extractor: TripleExtractor | None = None,
        offset: float = 0.0,
    ) -> None:
        KnowledgeBase(kb).close()
        loaded = load_archive(model).model
        if not isinstance(loaded, RelationExtractor):
            raise InputError(f"{model}: holds a {type(loaded).__name__}, and not a relation model")
        super().__init__(extractor, offset)
        self._kb, self._model = kb, loaded.eval()
        self._model.encoder.merge_adapters()

    @overrides
    def score(self, examples: Sequence[Example]) -> list[float]:
        with KnowledgeBase(self._kb) as base:
            named = base.named(name for e in examples for name in (e.subject, e.object))
            ids = {name: {match.id for match in matches} for name, matches in named.items()}
            tails = defaultdict(set)
            for head, relation, tail in base.triples_from(set().union(*ids.values())):
                tails[head, relation].add(tail)

        def verdict(example: Example, document: Document) -> float:
            ends = ids[example.subject], ids[example.object]
            support = doubt = 0.0
            for stated in document.relations or ():
                known = set().union(*(tails[id_, stated.relation] for id_ in ends[stated.head]))
                if known & ends[stated.tail]:
                    support = max(support, stated.score or 0.0)
                elif known:
                    # A second birthplace is surely false. A sixth award may only be missing.
                    doubt = max(doubt, (stated.score or 0.0) / len(known))
            return _UNKNOWN * (1 + (support or -doubt))

        linked = [e for e in examples if ids[e.subject] and ids[e.object]]
        read = self._model.annotate(list(map(_sentence, linked)), _LEAST_SCORE) if linked else []
        verdicts = {e: verdict(e, document) for e, document in zip(linked, read, strict=True)}
        return [verdicts.get(example, _UNKNOWN) for example in examples]


def _sentence(example: Example) -> Document:
    """The triple as text, with its subject and its object as the entities."""
    subject, _, object_ = example[:3]
    text = " ".join(example[:3])
    spans = Mention(0, len(subject)), Mention(len(text) - len(object_), len(text))
    entities = (Entity(text[span.start : span.end], (span,)) for span in spans)
    return replace(from_text(f"{text}."), entities=tuple(entities))
