"""Groups mentions into entities."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from allennlp.common import FromParams
from more_itertools import chunked
from torch import Tensor, nn

from erica_plugins.document import Document, Entity, Labelled, Mention, WordRange
from erica_plugins.encoding.pooling import MeanPooler
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.modeling.antecedents import antecedent_loss
from erica_plugins.modeling.field import UNTYPED
from erica_plugins.relations.entities.mentions import TypedMention
from erica_plugins.relations.entities.names import (
    SPELLING_FEATURES,
    Name,
    earlier_candidates,
    gather_names,
    spelling_features,
)
from erica_plugins.text.blanks import trimmed
from erica_plugins.text.names import (
    best_name,
    group_names,
    is_proper_name,
    parse_name,
    stated_aliases,
)
from erica_plugins.text.phrases import PRONOUNS
from erica_plugins.text.spelling import spelling

Link = tuple[int, int]


class MentionGrouper(nn.Module, FromParams):
    """Learns how likely two names are one thing. `text.names` says which can be, and groups them.

    A name does not join one that it can be a form of if their logit is under `veto`.
    """

    _LINKS_PER_SLICE = 16_384

    def __init__(self, input_dim: int, hidden_dim: int = 64, veto: float = -6.0) -> None:
        super().__init__()
        self.veto = veto
        self.pooler = MeanPooler()
        self.project = nn.Linear(input_dim, 3 * hidden_dim)
        self.spelling = nn.Linear(SPELLING_FEATURES, hidden_dim)
        self.output = nn.Linear(hidden_dim, 1)
        nn.init.normal_(self.spelling.weight)

    def loss(self, document: Document, vectors: DocumentVectors) -> Tensor:
        """The loss of linking the gold mentions, summed over names."""
        owners = {
            TypedMention(words, entity.type or UNTYPED): index
            for index, entity in enumerate(document.entities or ())
            for words in map(document.word_range, entity.name_mentions())
        }
        names = gather_names(document, owners)
        if len(names) < 2 or not (document.labelled or Labelled()).grouping:
            return vectors.pieces.new_zeros(())
        rows = [torch.tensor([*row, -1]) for row in earlier_candidates(names)]
        candidates = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
        links = [
            (later, earlier) for later, row in enumerate(rows) for earlier in row[:-1].tolist()
        ]
        logits = self._logits(names, self._projected(names, vectors), links)
        candidates = candidates.to(logits.device)
        scores = logits.new_full(candidates.shape, -torch.inf).masked_scatter(
            candidates >= 0, logits
        )
        owner = candidates.new_tensor([owners[TypedMention(n.mentions[0], n.type)] for n in names])
        return antecedent_loss(scores, (owner[candidates] == owner[:, None]) & (candidates >= 0))

    def group(
        self, document: Document, vectors: DocumentVectors, mentions: Iterable[TypedMention]
    ) -> tuple[Entity, ...]:
        """The entities, in order of their first mention."""
        if not (mentions := sorted(mentions)):
            return ()
        names = gather_names(document, mentions)
        numbers = {words: number for number, name in enumerate(names) for words in name.mentions}
        indexes = {mention.words: index for index, mention in enumerate(mentions)}
        spans = [_span(document, mention.words) for mention in mentions]
        spellings = [spelling(document, span) for span in spans]
        parsed = [parse_name(text, m.type) for text, m in zip(spellings, mentions, strict=True)]
        projected = self._projected(names, vectors)

        def prefer(pairs: list[Link]) -> list[float]:
            ends = ([numbers[mentions[index].words] for index in pair] for pair in pairs)
            links = [(max(pair), min(pair)) for pair in ends]
            return (self._logits(names, projected, links) - self.veto).tolist()

        firsts = [indexes[name.mentions[0]] for name in names]
        learned = self._beyond_spelling(names, [spellings[first] for first in firsts], projected)
        aliases = [(firsts[later], firsts[earlier]) for later, earlier in learned]
        aliases += stated_aliases(document, spans, parsed)
        sentences = [document.sentence_index(span) for span in spans]

        def entity(group: list[int]) -> Entity:
            ((kind, _),) = Counter(mentions[index].type for index in group).most_common(1)
            own = [spellings[index] for index in group]
            name = best_name([s for s in own if s.lower() not in PRONOUNS] or own, kind)
            return Entity(name, tuple(spans[index] for index in group), kind)

        return tuple(map(entity, group_names(parsed, aliases, prefer, sentences)))

    def _beyond_spelling(
        self, names: Sequence[Name], spellings: Sequence[str], projected: Tensor
    ) -> list[Link]:
        """Each name's best link of two kinds: to a description, or to itself with another type."""
        common = [not is_proper_name(s) and not any(map(str.isdigit, s)) for s in spellings]
        links = [
            (later, earlier)
            for later, row in enumerate(earlier_candidates(names))
            for earlier in row
            if names[later].words == names[earlier].words
            or (names[later].type == names[earlier].type and (common[later] or common[earlier]))
        ]
        scored = zip(
            self._logits(names, projected, links).tolist() if links else (), links, strict=True
        )
        return list(dict(link for logit, link in sorted(scored) if logit > 0).items())

    def _projected(self, names: Sequence[Name], vectors: DocumentVectors) -> Tensor:
        return self.project(self.pooler(vectors, [name.mentions for name in names]))

    def _logits(self, names: Sequence[Name], projected: Tensor, links: list[Link]) -> Tensor:
        """A link is a later name and an earlier one. Shape: (links,)"""
        as_later, as_earlier, shared = projected.chunk(3, dim=1)
        parts = []
        for part in chunked(links, self._LINKS_PER_SLICE):
            features = [spelling_features(names[later], names[earlier]) for later, earlier in part]
            later, earlier = torch.tensor(part, device=shared.device).unbind(1)
            hidden = self.spelling(shared.new_tensor(features)) + shared[later] * shared[earlier]
            parts.append(self.output((hidden + as_later[later] + as_earlier[earlier]).relu())[:, 0])
        return torch.cat(parts).float()


def _span(document: Document, words: WordRange) -> Mention:
    span = document.mention_at(words)
    return Mention(*(trimmed(document.text, span) or span))
