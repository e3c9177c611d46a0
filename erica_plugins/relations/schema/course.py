"""What the heads for named labels train on, and their loss."""

from collections.abc import Callable, Sequence
from typing import Self

from allennlp.common.checks import ConfigurationError
from torch import Tensor

from erica_plugins.document import Document, Labelled
from erica_plugins.formats.schema import Schema
from erica_plugins.relations.schema.catalogue import Catalogue
from erica_plugins.relations.schema.choice import Choice
from erica_plugins.relations.schema.heads import NamedHeads
from erica_plugins.relations.schema.label_texts import LabelTexts
from erica_plugins.relations.schema.lessons import Batch, MentionLesson, PairLesson
from erica_plugins.relations.schema.words import Encoded

# With MiniLM, 1.5 KB each.
_MOST_KEPT_WORDS = 1_500_000


class Course:
    """In a step, an `example_share` of the labels have examples beside their text."""

    def __init__(
        self,
        heads: NamedHeads,
        texts: LabelTexts,
        catalogues: tuple[Catalogue, Catalogue],
        example_share: float = 0.0,
        spelt: Callable[[Document], Document] | None = None,
    ) -> None:
        self._heads, self._spelt = heads, spelt
        self._mentions = MentionLesson(heads, texts, catalogues[0], example_share)
        self._pairs = PairLesson(heads, texts, catalogues[1], example_share)
        self._kept: dict[tuple[object, ...], Encoded] = {}
        self._room = _MOST_KEPT_WORDS

    @classmethod
    def of_choice(cls, heads: NamedHeads, texts: LabelTexts, choice: Choice | None) -> Self:
        if choice is None or not choice.has_named():
            raise ConfigurationError(
                "the model has no named label to learn: read the data with the `own_labels` "
                "reader, and extend the vocabulary by it"
            )
        types, relations = (Catalogue.of_labels(s.named) for s in (choice.types, choice.relations))
        return cls(heads, texts, (types, relations), spelt=choice.as_gold)

    def schema_of(self, labelled: Labelled) -> Schema:
        return Schema(
            self._mentions.catalogue.labels(labelled.types),
            self._pairs.catalogue.labels(labelled.relations),
        )

    def loss(self, documents: Sequence[Document], encode: Callable[[Document], Encoded]) -> Tensor:
        """For a frozen encoder: what it gives is kept, so that later epochs do without it."""
        return self.loss_of(documents, [self._encoded(document, encode) for document in documents])

    def loss_of(self, documents: Sequence[Document], parts: Sequence[Encoded]) -> Tensor:
        batch = Batch(list(map(self._spelt, documents)) if self._spelt else documents, parts)
        words = self._heads.words(batch.encoded)
        return self._mentions.loss(batch, words) + self._pairs.loss(batch, words)

    def _encoded(self, document: Document, encode: Callable[[Document], Encoded]) -> Encoded:
        key = document.text, document.words, document.sentences
        if (encoded := self._kept.get(key)) is None:
            encoded = encode(document)
            encoded = encoded._replace(vectors=encoded.vectors.half())
            if len(document.words) <= self._room:
                self._kept[key], self._room = encoded, self._room - len(document.words)
        return encoded
