"""Groups mentions into entities."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from allennlp.common import FromParams
from torch import Tensor, nn

from erica_plugins.document import Document, Entity, Labelled, Mention
from erica_plugins.encoding.pooling import MeanPooler
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.modeling.antecedents import antecedent_loss, clusters_from_links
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


class MentionGrouper(nn.Module, FromParams):
    """Mentions spelt alike are one name. Each name then picks an earlier name, or none."""

    _NAMES_PER_SLICE = 256

    def __init__(self, input_dim: int, hidden_dim: int = 64) -> None:
        super().__init__()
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
        candidates, scores = self._score(names, vectors)
        owner = candidates.new_tensor([owners[TypedMention(n.mentions[0], n.type)] for n in names])
        return antecedent_loss(scores, (owner[candidates] == owner[:, None]) & (candidates >= 0))

    def group(
        self, document: Document, vectors: DocumentVectors, mentions: Iterable[TypedMention]
    ) -> tuple[Entity, ...]:
        """The entities, in order of their first mention."""
        names = gather_names(document, mentions)
        if not names:
            return ()
        candidates, scores = self._score(names, vectors)
        best, column = scores.max(1, keepdim=True)
        links = candidates.gather(1, column).masked_fill(best <= 0, -1)[:, 0].tolist()
        return tuple(
            _entity(document, [names[index] for index in cluster])
            for cluster in clusters_from_links(links)
        )

    def _score(self, names: Sequence[Name], vectors: DocumentVectors) -> tuple[Tensor, Tensor]:
        """Each name's candidates, padded with -1, and their scores. Shape: (names, candidates)"""
        rows = [torch.tensor([*row, -1]) for row in earlier_candidates(names)]
        candidates = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
        candidates = candidates.to(vectors.pieces.device)
        pooled = self.pooler(vectors, [name.mentions for name in names])
        as_later, as_earlier, shared = self.project(pooled).chunk(3, dim=1)
        parts = []
        for first in range(0, len(names), self._NAMES_PER_SLICE):
            block = candidates[first : first + self._NAMES_PER_SLICE]
            later, earlier = (block >= 0).nonzero()[:, 0] + first, block[block >= 0]
            features = [
                spelling_features(names[i], names[j])
                for i, j in zip(later.tolist(), earlier.tolist(), strict=True)
            ]
            hidden = self.spelling(pooled.new_tensor(features).view(-1, SPELLING_FEATURES))
            hidden = (
                hidden + as_later[later] + as_earlier[earlier] + shared[later] * shared[earlier]
            )
            parts.append(self.output(hidden.relu())[:, 0])
        scores = pooled.new_full(candidates.shape, -torch.inf)
        return candidates, scores.masked_scatter(candidates >= 0, torch.cat(parts).to(scores.dtype))


def _entity(document: Document, names: Sequence[Name]) -> Entity:
    spans = sorted(document.mention_at(words) for name in names for words in name.mentions)
    mentions = tuple(Mention(*(trimmed(document.text, span) or span)) for span in spans)
    types = Counter(name.type for name in names for _ in name.mentions)
    longest = max((" ".join(document.text_of(m).split()) for m in mentions), key=len)
    return Entity(longest, mentions, types.most_common(1)[0][0])
