"""What the document-level models have in common."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary
from allennlp.models import Model
from overrides import overrides

from erica_plugins.archives.starting import has_partner, weights_and_vocabulary
from erica_plugins.document import Document
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.markers import insert_markers
from erica_plugins.encoding.partner import Partner
from erica_plugins.encoding.pieces import WordPieces
from erica_plugins.encoding.pooling import EntityPooler, EntityRanges
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.formats.document_json import to_json
from erica_plugins.modeling.field import document_of


class DocumentModel(Model):
    """A model on the shared encoder, whose instances have one field, `documents`."""

    partner: Partner | None

    def __init__(self, vocab: Vocabulary, encoder: DocumentEncoder, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.encoder = encoder
        self.partner = None

    def _take_partner(self, partner: Lazy[Partner] | None) -> None:
        self.partner = partner.construct(beside=self.encoder) if partner else None

    @property
    def heads_encoder(self) -> DocumentEncoder:
        """The one in whose space, and on whose pieces, `read` gives its vectors."""
        return (self.partner or self).encoder

    def read(
        self, vectors_from: Callable[[DocumentEncoder], list[DocumentVectors]]
    ) -> list[DocumentVectors]:
        """The encoder's vectors of some documents, blended with the partner's if there is one."""
        own = vectors_from(self.encoder)
        if self.partner is None:
            return own
        return list(map(self.partner, own, vectors_from(self.partner.encoder)))

    def imitation_loss(self, documents: Sequence[DocumentVectors]) -> torch.Tensor | float:
        return self.partner.imitation_loss(documents) if self.partner and self.training else 0.0

    def annotate(self, documents: Sequence[Document]) -> list[Document]:
        """The documents with the model's predictions. Threads may call this at the same time."""
        raise NotImplementedError

    @overrides(check_signature=False)
    def forward_on_instances(self, instances: list[Instance]) -> list[dict[str, Any]]:
        documents = [document_of(instance) for instance in instances]
        return [to_json(document) for document in self.annotate(documents)]

    def pool(
        self,
        pooler: EntityPooler,
        documents: Sequence[WordPieces],
        entities: Sequence[EntityRanges],
        prefixes: Sequence[Sequence[int]] | None = None,
    ) -> list[torch.Tensor]:
        """Encodes documents, with markers if the pooler needs them. Shape: (entities, hidden)"""
        if pooler.needs_markers:
            marked = (
                insert_markers(pieces, ranges, self.encoder.markers, self.marker_order())
                for pieces, ranges in zip(documents, entities, strict=True)
            )
            documents, entities = zip(*marked, strict=True)
        return list(map(pooler, self.encoder(documents, prefixes), entities))

    def marker_order(self) -> random.Random:
        """Deals out markers: anew in each training step, and always alike in prediction."""
        return random.Random(random.random() if self.training else 0)

    def start_from(self, archive: str, spare: tuple[str, ...] = ()) -> None:
        """Takes an archive of the same model, less weights and namespaces that start `spare`.

        If only this model has a partner, the archive's encoder becomes the partner's.
        """
        partners = self.partner.encoder.source if self.partner else None
        if partners and not has_partner(archive):
            state, vocab = weights_and_vocabulary(archive, partners)
            state = self._as_partners(state)
        else:
            state, vocab = weights_and_vocabulary(archive, self.encoder.source, partners)
        state = {name: weight for name, weight in state.items() if not name.startswith(spare)}
        for namespace in (name for name in vocab.get_namespaces() if not name.startswith(spare)):
            labels = vocab.get_token_to_index_vocabulary(namespace)
            if labels != self.vocab.get_token_to_index_vocabulary(namespace):
                raise ConfigurationError(
                    f"{archive} has other {namespace}: set vocabulary to "
                    f'{{type: "from_files", directory: "{archive}"}}'
                )
        try:
            self.load_state_dict(state)
        except RuntimeError as error:
            raise ConfigurationError(f"{archive} holds a different model: {error}") from None

    def _as_partners(self, state: dict[str, Any]) -> dict[str, Any]:
        new = ("encoder.", "partner.projection.")
        moved = {"partner." * name.startswith("encoder.") + name: v for name, v in state.items()}
        return moved | {name: v for name, v in self.state_dict().items() if name.startswith(new)}

    def zero_loss(self) -> torch.Tensor:
        """Zero, as a function of every weight: distributed training needs a gradient for each."""
        return 0 * torch.stack([p.view(-1)[0] for p in self.parameters() if p.requires_grad]).sum()
