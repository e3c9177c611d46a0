"""A training step of the heads for named labels."""

import random
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from erica_plugins.document import Document, Labelled, WordRange
from erica_plugins.modeling.field import UNTYPED
from erica_plugins.relations.schema.catalogue import Catalogue
from erica_plugins.relations.schema.example_bank import ExampleBank
from erica_plugins.relations.schema.heads import NamedHeads
from erica_plugins.relations.schema.label_texts import LabelTexts
from erica_plugins.relations.schema.losses import direction_loss, label_loss
from erica_plugins.relations.schema.matching import Items, LabelMatcher
from erica_plugins.relations.schema.meetings import Mentions, meetings
from erica_plugins.relations.schema.targets import Targets, pair_targets, span_targets
from erica_plugins.relations.schema.words import Encoded, Words

_SAMPLED_LABELS = 320
_UNLIKE = 0.35
_DIRECTION_WEIGHT = 3.0
_WORDS_PER_PROPOSAL = 4
# An unmarked span may be a thing of a type that its data set does not label.
_UNMARKED_WEIGHT = 0.3


class Batch:
    """Documents end to end, as the heads read them."""

    def __init__(self, documents: Sequence[Document], parts: Sequence[Encoded]) -> None:
        self.documents = documents
        self.encoded = Encoded.joined(parts)
        self.bounds = list(accumulate((len(part.shapes) for part in parts), initial=0))
        self.labelled = [document.labelled or Labelled() for document in documents]
        self.owners = np.repeat(np.arange(len(documents)), np.diff(self.bounds))

    def texts_at(self, words: np.ndarray) -> list[str]:
        return [self.documents[owner].text for owner in self.owners[words]]


class Lesson:
    """Teaches one head the labels of a catalogue."""

    def __init__(
        self, heads: NamedHeads, texts: LabelTexts, catalogue: Catalogue, example_share: float
    ) -> None:
        self.heads, self.catalogue = heads, catalogue
        self._texts = texts
        self._bank = ExampleBank(example_share)
        self._were_true = np.zeros(len(catalogue.entries), dtype=bool)

    @cached_property
    def unlike(self) -> np.ndarray:
        """Whether two labels' texts are so far apart that one's item is hardly the other's."""
        entries = self.catalogue.entries
        if all(len(entry.names) == 1 for entry in entries):
            return np.zeros((len(entries),) * 2, dtype=bool)
        wordings = ([(name, e.description) for name in (*e.names, *e.reversed)] for e in entries)
        means = normalize(torch.stack([self._texts(own)[:, :2].mean((0, 1)) for own in wordings]))
        return (means @ means.T < _UNLIKE).cpu().numpy()

    def logits(
        self, matcher: LabelMatcher, parts: Sequence[Items], batch: Batch, targets: Targets
    ) -> tuple[Tensor, np.ndarray, np.ndarray]:
        """For the true labels and a sample of the rest: logits, numbers, and which are reversed."""
        needed = np.asarray(targets.true.any(0))
        others = self._usable(needed, np.asarray(targets.false.any(0))).tolist()
        room = min(max(_SAMPLED_LABELS - needed.sum(), _SAMPLED_LABELS // 2), len(others))
        numbers = np.array([*np.flatnonzero(needed), *random.sample(others, room)] or [0])
        worded = (self.catalogue.worded(number, self.heads.training) for number in numbers)
        wordings, is_reversed = zip(*worded, strict=True)
        names = [self.catalogue.entries[number].id for number in numbers]
        queries = self.heads.of_texts(matcher, names, self._texts(wordings))
        if self.heads.training:
            keys = list(zip(numbers.tolist(), is_reversed, strict=True))
            texts = {document.text for document in batch.documents}
            means, counts = self._bank.prototypes(keys, texts, parts[0].likeness)
            queries = queries._replace(prototypes=means, example_counts=counts)
        return torch.cat([matcher(part, queries) for part in parts]), numbers, np.array(is_reversed)

    def _usable(self, true: np.ndarray, false: np.ndarray) -> np.ndarray:
        """A label that training has only as false, such as the validation's, stays unseen."""
        if self.heads.training:
            self._were_true |= true
            false = false & self._were_true
        return np.flatnonzero(false & ~true)

    def remember(
        self, true: np.ndarray, texts: Sequence[str], likeness: Tensor, is_reversed: bool = False
    ) -> None:
        """Keeps one item of each label."""
        cells = [(label, row) for row, label in np.argwhere(true).tolist()]
        chosen = dict(random.sample(cells, len(cells)))
        for label, row in chosen.items() if self.heads.training else ():
            self._bank.add((label, is_reversed), texts[row], likeness[row])


class MentionLesson(Lesson):
    def loss(self, batch: Batch, words: Words) -> Tensor:
        head = self.heads.mentions
        is_taught = np.array([labelled.types != frozenset() for labelled in batch.labelled])
        spans, odds = head.proposals(words)
        places = spans.cpu().numpy()
        taught = is_taught[batch.owners[places[:, 0]]]
        if not taught.any() or not self.catalogue.entries:
            return odds.new_zeros(())
        gold = self._gold(batch)
        size = len(batch.owners) + 1
        is_gold = np.isin(places @ [size, 1], [start * size + end for start, end in gold])
        weights = odds.new_tensor(taught * _proposal_weights(batch, places, list(gold)))
        wanted = odds.new_tensor(is_gold)
        loss = binary_cross_entropy_with_logits(odds, wanted, weights, reduction="sum")

        open_odds = odds.detach().masked_fill(weights.new_tensor(~taught).bool(), -torch.inf)
        proposed = head.likely(open_odds, is_taught[batch.owners].sum() // _WORDS_PER_PROPOSAL)
        rows = np.union1d(is_gold.nonzero()[0], proposed.cpu().numpy())
        masks = np.stack([self.catalogue.mask(labelled.types) for labelled in batch.labelled])
        types = [gold.get(WordRange(*span), -1) for span in places[rows].tolist()]
        complete = masks[batch.owners[places[rows, 0]]]
        targets = span_targets(types, complete, self.catalogue, self.unlike)
        items = self.heads.span_items(words, spans[rows], odds[rows])
        logits, numbers, _ = self.logits(head.matcher, [items], batch, targets)
        self.remember(targets.true, batch.texts_at(places[rows, 0]), items.likeness)
        tables = (torch.from_numpy(table).to(logits.device) for table in targets.of_labels(numbers))
        return loss + label_loss(logits, *tables)

    def _gold(self, batch: Batch) -> dict[WordRange, int | None]:
        """The number of each labelled mention's type."""
        return {
            WordRange(first + start, first + end): self.catalogue.numbers.get(
                entity.type or UNTYPED
            )
            for document, labelled, first in zip(
                batch.documents, batch.labelled, batch.bounds, strict=False
            )
            if labelled.types != frozenset()
            for entity in document.entities or ()
            for start, end in map(document.word_range, entity.name_mentions())
        }


class PairLesson(Lesson):
    def loss(self, batch: Batch, words: Words) -> Tensor:
        head, sentences = self.heads.pairs, batch.encoded.sentences
        mentions = Mentions.of(self._entities(batch))
        passages = [WordRange(start, start) for start in batch.bounds]
        pairs = meetings(mentions, sentences, passages, head.max_distance)
        if not len(pairs) or not self.catalogue.entries:
            return words.features.new_zeros(())
        parts = list(self.heads.pair_items(words, mentions, pairs))
        ends, firsts, owners = np.unique(
            mentions.entities[pairs], axis=0, return_index=True, return_inverse=True
        )
        owners = owners.reshape(-1)
        # A meeting is followed by its reverse.
        opposites = owners[firsts ^ 1]
        targets = pair_targets(batch.documents, ends, self.catalogue, self.unlike)
        logits, numbers, is_reversed = self.logits(head.matcher, parts, batch, targets)
        texts = batch.texts_at(mentions.spans[pairs[firsts, 0], 0])
        likeness = torch.cat([part.likeness.detach() for part in parts])[firsts]
        self.remember(targets.true, texts, likeness)
        self.remember(targets.true[opposites], texts, likeness, is_reversed=True)
        tables = (np.where(is_reversed, t[opposites], t) for t in targets.of_labels(numbers))
        true, false, broader = (torch.from_numpy(table).to(logits.device) for table in tables)
        logits = _best_meetings(logits, owners, len(ends))
        turned = direction_loss(logits, true, false, torch.from_numpy(opposites).to(logits.device))
        return label_loss(logits, true, false, broader) + _DIRECTION_WEIGHT * turned

    @staticmethod
    def _entities(batch: Batch) -> list[list[WordRange]]:
        """Those of a document that says nothing of relations keep their numbers, and no mention."""
        return [
            [WordRange(first + start, first + end) for start, end in ranges]
            if document.relations or labelled.relations != frozenset()
            else []
            for document, labelled, first in zip(
                batch.documents, batch.labelled, batch.bounds, strict=False
            )
            for ranges in document.entity_ranges()
        ]


def _proposal_weights(batch: Batch, spans: np.ndarray, gold: Sequence[WordRange]) -> np.ndarray:
    """A span counts in full if it touches a mention, or if its document labels every type."""
    marked = np.zeros(len(batch.owners) + 1, dtype=np.int64)
    for start, end in gold:
        marked[start + 1 : end + 1] = 1
    touches = np.diff(marked.cumsum()[spans])[:, 0] > 0
    is_whole = np.array([labelled.types is None for labelled in batch.labelled])
    return np.where(touches | is_whole[batch.owners[spans[:, 0]]], 1, _UNMARKED_WEIGHT)


def _best_meetings(logits: Tensor, owners: np.ndarray, count: int) -> Tensor:
    """From a row for each meeting to one for each pair of entities."""
    spread = torch.from_numpy(owners).to(logits.device)[:, None].expand_as(logits)
    rows = logits.new_zeros(count, logits.shape[1])
    return rows.scatter_reduce(0, spread, logits, "amax", include_self=False)
