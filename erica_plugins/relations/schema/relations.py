"""Finds the triples of named relations in a document."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from erica_plugins.document import Document, Relation, WordRange
from erica_plugins.encoding.vectors import mean_of_ranges
from erica_plugins.relations.schema.choice import Choice
from erica_plugins.relations.schema.heads import NamedHeads
from erica_plugins.relations.schema.matching import Queries
from erica_plugins.relations.schema.meetings import Mentions, meetings
from erica_plugins.relations.schema.words import Words


class RelationReading(NamedTuple):
    """One document, against the named relations of a schema."""

    heads: NamedHeads
    choice: Choice
    queries: Queries
    document: Document
    words: Words
    passages: Sequence[WordRange]

    def triples(self, cut: float) -> list[Relation]:
        """Those with a raw score of `cut` or more. Evidence is where each scores highest."""
        mentions, sentences = Mentions.of(self.document.entity_ranges()), self.words.sentences
        pairs = meetings(mentions, sentences, self.passages, self.heads.pairs.max_distance)
        best: dict[tuple[int, ...], tuple[float, np.ndarray]] = {}
        for part, logits in self._logits(mentions, pairs) if len(pairs) else ():
            scores = logits.double().sigmoid()
            kept, ends = scores >= cut, mentions.entities[part].tolist()
            cells = zip(kept.nonzero().tolist(), scores[kept].tolist(), strict=True)
            for (row, label), score in cells:
                if (key := (*ends[row], label)) not in best or score > best[key][0]:
                    best[key] = score, part[row]
        labels, places = self.choice.relations.named, sentences[mentions.spans[:, 0]]
        return [
            Relation(head, tail, labels[n].name, None, score, tuple(sorted({*places[at].tolist()})))
            for (head, tail, n), (score, at) in best.items()
        ]

    def _logits(self, mentions: Mentions, pairs: np.ndarray) -> Iterator[tuple[np.ndarray, Tensor]]:
        """Each slice of `pairs`, with a logit for each relation."""
        labels, device = self.choice.relations.named, self.words.features.device
        aids = self.heads.aids_for(self.queries).for_relations(labels)
        matcher = self.heads.pairs.matcher
        fits = np.array(self.choice.fitting_ends(self.document, labels))[:, mentions.entities]
        restricted = np.array([bool(label.head) + bool(label.tail) for label in labels])
        as_head, as_tail = np.where(fits, aids.restriction_odds * restricted / 2, -np.inf)
        of_mention, of_sentence = self._similarities(mentions)
        first = 0
        for items in self.heads.pair_items(self.words, mentions, pairs):
            part, first = pairs[first : first + len(items.priors)], first + len(items.priors)
            heads, tails = part.T
            added = torch.from_numpy(as_head[heads] + as_tail[tails]).to(device, torch.float)
            logits = matcher(items, self.queries)
            # Of all that the roles say, only a wrong direction holds for a new label.
            backwards = (logits.unflatten(0, (-1, 2)).flip(1).flatten(0, 1) - logits).relu()
            learned = matcher.leanings(items, self.queries) + backwards
            similar = of_mention[tails] + (of_sentence[heads] + of_sentence[tails]) / 2
            yield part, aids.reranked(logits + added, similar, learned) - aids.doubt * backwards

    def _similarities(self, mentions: Mentions) -> Sequence[Tensor]:
        """Of the labels to each mention, and to its sentence. Shapes: (mentions, labels)"""
        vectors, sentences = self.words.untouched, self.words.sentences
        own, rows = np.unique(sentences[mentions.spans[:, 0]], return_inverse=True)
        around = np.stack([np.searchsorted(sentences, own, side) for side in ("left", "right")])
        of_mention, of_sentence = (
            normalize(mean_of_ranges(vectors, *torch.from_numpy(ranges).to(vectors.device)))
            @ self.queries.meanings.T
            for ranges in (mentions.spans.T, around)
        )
        return of_mention, of_sentence[rows]
