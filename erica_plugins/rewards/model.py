"""Universal Schema: how plausible a triple is, from its relation's words and its entities."""

import json
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.knowledge.kb.names import name_key
from erica_plugins.knowledge.vectors.embeddings import Embeddings
from erica_plugins.modeling.field import labels_of
from erica_plugins.rewards.examples import Example, words_of
from erica_plugins.rewards.field import ENTITIES, NAMES, RELATIONS, WORDS
from erica_plugins.rewards.scorer import TripleScorer


@Model.register("universal_schema")
class UniversalSchema(TripleScorer):
    """
    - `pretrained_file`: a folder from `allennlp embed-kb`, with vectors of `graph_dim`. Those of
      the vocabulary's entities are copied into the archive, and are not trained.
    - `id_dropout`: how often training hides an id, so that names and phrases work alone.
    """

    graph: Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        graph_dim: int,
        pretrained_file: str | None = None,
        word_dim: int = 32,
        hidden_dim: int = 128,
        id_dropout: float = 0.2,
        false_weight: float = 1.0,
        dropout: float = 0.1,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, false_weight, **kwargs)
        entities = labels_of(vocab, ENTITIES)
        # Row 0 is for what has no id.
        self._entities = {id_: row for row, id_ in enumerate(entities, 1)}
        self._relations = {id_: row for row, id_ in enumerate(labels_of(vocab, RELATIONS), 1)}
        self._ids = dict(json.loads(entry) for entry in reversed(labels_of(vocab, NAMES)))
        self._id_dropout = id_dropout
        self.register_buffer("graph", torch.zeros(len(entities) + 1, graph_dim))
        if pretrained_file:
            self.graph[1:] = _graph_vectors(pretrained_file, entities, graph_dim)
        self.words = nn.Embedding(vocab.get_vocab_size(WORDS), word_dim)
        self.relation_ids = nn.Embedding(len(self._relations) + 1, 2 * word_dim, padding_idx=0)
        self.phrase = nn.LSTM(word_dim, word_dim, batch_first=True, bidirectional=True)
        self.relation = nn.Linear(2 * word_dim, hidden_dim)
        self.subject = nn.Linear(graph_dim + word_dim, hidden_dim)
        self.object = nn.Linear(graph_dim + word_dim, hidden_dim)
        self.mlp = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(4 * hidden_dim + graph_dim, hidden_dim),
            nn.ReLU(),
            nn.Linear(hidden_dim, 1),
        )
        nn.init.normal_(self.words.weight, std=0.1)

    @overrides
    def _logits(self, examples: Sequence[Example]) -> Tensor:
        head, head_name = self._entity([(e.subject, e.subject_id) for e in examples])
        tail, tail_name = self._entity([(e.object, e.object_id) for e in examples])
        ids = self._hidden([self._relations.get(e.relation_id or "", 0) for e in examples])
        phrases = self._phrases([example.relation for example in examples])
        relation = self.relation(phrases + self.relation_ids(ids))
        subject = self.subject(torch.cat([head, head_name], dim=1))
        object_ = self.object(torch.cat([tail, tail_name], dim=1))
        # One hidden layer cannot learn products from its inputs alone, so it is given them.
        features = [subject, relation, object_, subject * relation * object_, head * tail]
        return self.mlp(torch.cat(features, dim=1))[:, 0]

    def _entity(self, entities: list[tuple[str, str | None]]) -> tuple[Tensor, Tensor]:
        """The graph's vectors, and where it has none the means of the names. The other is zero."""
        ids = [id_ or self._ids.get(name_key(name), "") for name, id_ in entities]
        names = [self._word_rows(name) for name, _ in entities]
        words = self.graph.new_tensor(list(chain(*names)), dtype=torch.long)
        offsets = words.new_tensor([0, *accumulate(map(len, names[:-1]))])
        means = nn.functional.embedding_bag(words, self.words.weight, offsets, mode="mean")
        vectors = self.graph[self._hidden([self._entities.get(id_, 0) for id_ in ids])]
        # Given both, the model learns which names are famous, and believes anything of those.
        return vectors, means * ~vectors.any(1, keepdim=True)

    def _phrases(self, phrases: list[str]) -> Tensor:
        """The last state of each direction. A phrase that repeats is read once."""
        rows = {phrase: row for row, phrase in enumerate(dict.fromkeys(phrases))}
        words = [torch.tensor(self._word_rows(p), device=self.graph.device) for p in rows]
        packed = nn.utils.rnn.pack_sequence(words, enforce_sorted=False)
        _, (states, _) = self.phrase(packed._replace(data=self.words(packed.data)))
        return torch.cat(list(states), dim=1)[[rows[phrase] for phrase in phrases]]

    def _word_rows(self, slot: str) -> list[int]:
        return [self.vocab.get_token_index(word, WORDS) for word in words_of(slot)] or [0]

    def _hidden(self, rows: list[int]) -> Tensor:
        tensor = torch.tensor(rows, device=self.graph.device)
        if self.training:
            return tensor * (torch.rand(len(rows), device=tensor.device) >= self._id_dropout)
        return tensor


def _graph_vectors(folder: str, entities: list[str], dimension: int) -> Tensor:
    """Scaled so that a typical number is 1, whichever method made them."""
    embeddings = Embeddings(folder)
    if embeddings.dimension != dimension:
        raise ConfigurationError(
            f"graph_dim is {dimension}, and the vectors in {folder} have {embeddings.dimension}"
        )
    vectors = torch.from_numpy(embeddings.lookup(entities))
    if not vectors.any():
        raise ConfigurationError(f"{folder} has a vector for none of the vocabulary's entities")
    return vectors / vectors[vectors.any(1)].square().mean().sqrt()
