"""Finds and groups the mentions of named types."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid, normalize

from erica_plugins.document import Document, Entity, WordRange
from erica_plugins.encoding.vectors import mean_of_ranges
from erica_plugins.formats.schema import Label
from erica_plugins.relations.entities.mentions import TypedMention, likeliest_apart
from erica_plugins.relations.schema.heads import NamedHeads
from erica_plugins.relations.schema.matching import Queries
from erica_plugins.relations.schema.words import Words

Chances = Mapping[WordRange, Counter[str]]
"""For each mention, the chance of each type."""

_LIKELIEST_TYPES = 3
# A type's text draws in the words around a name, as in "ferry Freya". The proposer knows edges.
_EDGE_WEIGHT = 3.0
_SPANS_PER_SLICE = 4096


class TypeReading:
    """One document, against the named types of a schema."""

    def __init__(
        self, heads: NamedHeads, names: Sequence[str], queries: Queries, words: Words
    ) -> None:
        self._heads, self._names, self._queries, self._words = heads, names, queries, words

    def mentions(self, document: Document) -> Chances:
        head = self._heads.mentions
        spans, odds = head.proposals(self._words)
        likely = head.likely(odds, len(document.words))
        spans, odds = spans[likely], odds[likely]
        logits = self._logits(spans, odds)
        best = logits.amax(1)
        passes = best + logsigmoid(odds) > head.threshold
        order = (best + _EDGE_WEIGHT * odds).where(passes, -torch.inf)
        rows = likeliest_apart(document, spans, order, -torch.inf)
        return self._chances(spans[rows], logits[rows])

    def typed(self, document: Document) -> Document:
        """Gives each entity that has no type the likeliest one."""
        entities = document.entities or ()
        untyped = {document.word_range(m) for e in entities if not e.type for m in e.mentions}
        if not untyped:
            return document
        spans = torch.tensor(sorted(untyped), device=self._words.features.device)
        sure = self._words.features.new_zeros(len(spans))
        chances = self._chances(spans, self._logits(spans, sure))
        typed = (e if e.type else _voted(document, e, chances) for e in entities)
        return replace(document, entities=tuple(typed))

    def _logits(self, spans: Tensor, odds: Tensor) -> Tensor:
        """Shape: (spans, types)"""
        heads, words, queries, rows = self._heads, self._words, self._queries, []
        for part, own in zip(
            spans.split(_SPANS_PER_SLICE), odds.split(_SPANS_PER_SLICE), strict=True
        ):
            logits = heads.mentions.matcher(heads.span_items(words, part, own), queries)
            similar = normalize(mean_of_ranges(words.untouched, *part.T)) @ queries.meanings.T
            rows.append(heads.aids_for(queries).reranked(logits, similar))
        return torch.cat(rows)

    def _chances(self, spans: Tensor, logits: Tensor) -> Chances:
        best = logits.softmax(1).topk(min(_LIKELIEST_TYPES, len(self._names)))
        return {
            WordRange(*span): Counter({self._names[n]: p for n, p in zip(*row, strict=True)})
            for span, *row in zip(
                spans.tolist(), best.indices.tolist(), best.values.tolist(), strict=True
            )
        }


def with_known(
    chances: Chances, known: Iterable[TypedMention], names: Mapping[str, str]
) -> Chances:
    """Adds a classifier's mentions of the types in `names`, where no named type has the words."""
    taken = {word for words in chances for word in range(*words)}
    return {**chances} | {
        words: Counter({names[kind]: 1})
        for words, kind in known
        if kind in names and taken.isdisjoint(range(*words))
    }


def with_broad_types(
    document: Document, named: Iterable[Label], types_of: Callable[[list[WordRange]], list[str]]
) -> Document:
    """The classifier of known relations must see known types in place of the `named`."""
    names, entities = {label.name for label in named}, document.entities or ()
    if names.isdisjoint(entity.type for entity in entities):
        return document
    firsts = [document.word_range((e.name_mentions() or e.mentions)[0]) for e in entities]
    broad = zip(entities, types_of(firsts), strict=True)
    retyped = (replace(e, type=kind) if e.type in names else e for e, kind in broad)
    return replace(document, entities=tuple(retyped))


def grouped(
    document: Document,
    chances: Chances,
    broad_types: Sequence[str],
    group: Callable[[Iterable[TypedMention]], Sequence[Entity]],
) -> tuple[Entity, ...]:
    """Names are grouped by the rules for their `broad_types`, and then vote on their own type.

    Things in lower case join only by spelling or a stated alias: "pain" is not "chest pain".
    """
    texts = {words: document.text_of(document.mention_at(words)) for words in chances}
    common = {text.casefold() for text in texts.values() if text[0].islower()}
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, kind in zip(texts.values(), broad_types, strict=True):
        votes[text.casefold()][f"a {text.casefold()}" if text.casefold() in common else kind] += 1
    mentions = (TypedMention(w, _top(votes[text.casefold()])) for w, text in texts.items())
    return tuple(_voted(document, entity, chances) for entity in group(mentions))


def _voted(document: Document, entity: Entity, chances: Chances) -> Entity:
    votes: Counter[str] = Counter()
    for mention in entity.name_mentions() or entity.mentions:
        votes.update(chances[document.word_range(mention)])
    return replace(entity, type=_top(votes))


def _top(votes: Counter[str]) -> str:
    return max(votes, key=votes.__getitem__)
