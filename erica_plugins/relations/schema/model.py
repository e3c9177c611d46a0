"""The relation model, with heads for types and relations that are named at run time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.archives.starting import weights_and_vocabulary
from erica_plugins.document import Document, Entity, Labelled, Relation
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.formats.schema import Schema, read_schema
from erica_plugins.modeling.warm_start import allowing_new_weights
from erica_plugins.relations.model import NAMED_HEADS, RelationExtractor, calibrated
from erica_plugins.relations.schema.choice import Choice, Offer
from erica_plugins.relations.schema.course import Course
from erica_plugins.relations.schema.entities import (
    TypeReading,
    grouped,
    with_broad_types,
    with_known,
)
from erica_plugins.relations.schema.heads import NamedHeads
from erica_plugins.relations.schema.label_texts import LabelTexts
from erica_plugins.relations.schema.own import OWN_PARTS, own_labels
from erica_plugins.relations.schema.queries import LabelQueries
from erica_plugins.relations.schema.relations import RelationReading
from erica_plugins.relations.schema.words import Encoded


@Model.register("schema")
class SchemaExtractor(RelationExtractor):
    """Takes the settings of `docred`, and these.

    Training leaves the known labels as they are: it changes only the heads for named labels, on
    the labels of an `own_labels` reader or of the `label_catalogue` callback. The model starts from
    `pretrained_file`, or else from its encoder's if that has such heads. With neither, it knows no
    labels, and the encoder trains too.

    - `named`: those heads.
    - `keep_known`: with no schema, it gives the known types and relations beside its own.
    - `train_encoder`: the encoder trains in any case, at the price of the known labels.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: DocumentEncoder,
        named: Lazy[NamedHeads] = Lazy(NamedHeads),  # noqa: B008
        schema: Any = None,
        keep_known: bool = False,
        train_encoder: bool = False,
        pretrained_file: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, encoder, **kwargs)
        self._own = own_labels(vocab)
        own_types, own_relations = ([label.name for label in labels] for labels in self._own)
        self.named = named.construct(
            input_dim=self.heads_encoder.get_output_dim(),
            own_types=own_types,
            own_relations=own_relations,
        )
        self.label_texts = LabelTexts(self.heads_encoder)
        self.course: Course | None = None
        self._schema = None if schema is None else read_schema(schema)
        self._keep_known = keep_known or not own_types
        self._queries = LabelQueries(self.named, self.label_texts, self._encoded)
        start = pretrained_file or _with_named_heads(encoder.pretrained_file)
        if start:
            # An archive with no such heads has only classifiers, and so knows its labels.
            self.named.knows_labels.fill_(True)
            with allowing_new_weights(self):
                self.start_from(start, spare=() if pretrained_file else OWN_PARTS)
        if train_encoder:
            if self.partner:
                raise ConfigurationError("train_encoder needs a model with no partner")
            self.named.knows_labels.fill_(False)
        if self.named.knows_labels:
            encoder.requires_grad_(False)
        for part in set(self.children()) - {encoder, *self._trained_parts()}:
            part.requires_grad_(False)
        # An archive's weights say whether it knows labels, and so the choice waits for them.
        self.register_load_state_dict_post_hook(_after_loading)
        if start or self._schema is None:
            self._choose()

    @overrides
    def lowest_threshold(self) -> float:
        """Named relations have one of their own."""
        named = float(self.named.threshold)
        if self.choice is None:
            return named if self.course else super().lowest_threshold()
        if not self.choice.relations.named:
            return super().lowest_threshold()
        return min(named, super().lowest_threshold()) if self.choice.relations.known else named

    @overrides
    def train(self, mode: bool = True) -> Self:
        self.training = mode
        self._queries.forget()
        for part in self.children():
            part.train(mode and part in self._trained_parts())
        if not self.named.knows_labels:
            self.label_texts.forget()
        return self

    @overrides(check_signature=False)
    def forward(self, documents: list[Document]) -> dict[str, Any]:
        if not self.training or any(document.relations is None for document in documents):
            return super().forward(documents)
        if any(self._own):
            for document in documents:
                self.training_facts.add(document)
        if self.named.knows_labels:
            loss = self._course().loss(documents, self._encoded_for_good)
        else:
            vectors = self.encode(documents)
            parts = list(map(partial(Encoded.of, encoder=self.encoder), documents, vectors))
            loss = self._course().loss_of(documents, parts)
            loss = loss + sum(map(self.mention_grouper.loss, documents, vectors))
        entities = sum(len(document.entities or ()) for document in documents)
        return {"loss": self.zero_loss() + loss / max(entities, 1)}

    @overrides
    def annotate_encoded(
        self,
        document: Document,
        vectors: DocumentVectors,
        threshold: float | None,
        raw: bool = False,
        revise: Callable[[Document], Document] | None = None,
    ) -> Document:
        choice = self._choice_for(document)
        if not (choice and choice.has_named()) or not document.words:
            return super().annotate_encoded(document, vectors, threshold, raw, revise)
        words = self.named.words(Encoded.of(document, vectors, self.heads_encoder))
        finds_entities = document.entities is None
        reading = None
        if types := choice.types.named:
            queries = self._queries(self.named.mentions.matcher, types)
            reading = TypeReading(self.named, [label.name for label in types], queries, words)
        if finds_entities:
            entities = self._entities(document, vectors, choice, reading)
            document = replace(document, entities=entities)
        elif reading:
            document = reading.typed(document)
        document = revise(document) if revise else document
        triples: list[Relation] = []
        if choice.relations.known:
            seen = with_broad_types(
                document, types, partial(self.mention_finder.types_of, document, vectors)
            )
            triples += self._known_triples(seen, vectors, threshold, raw, finds_entities)
        if labels := choice.relations.named:
            queries = self._queries(self.named.pairs.matcher, labels)
            pairs = RelationReading(
                self.named, choice, queries, document, words, self.passages(document)
            )
            calibration = None if raw else self.named.calibrations[finds_entities]
            cut = float(self.named.threshold) if threshold is None else threshold
            triples += calibrated(pairs.triples, cut, calibration)
        lists_all = self._schema is not None and threshold == 0 and not finds_entities
        return self._with_triples(document, triples, choice, lists_all)

    def _entities(
        self,
        document: Document,
        vectors: DocumentVectors,
        choice: Choice,
        reading: TypeReading | None,
    ) -> tuple[Entity, ...]:
        group = partial(self.mention_grouper.group, document, vectors)
        known = self.mention_finder.find(document, vectors) if choice.types.known else []
        if reading is None:
            return choice.chosen(group(known))
        chances = with_known(reading.mentions(document), known, choice.types.known)
        if self.named.knows_labels:
            broad = self.mention_finder.types_of(document, vectors, list(chances))
        else:
            broad = [own.most_common(1)[0][0] for own in chances.values()]
        return grouped(document, chances, broad, group)

    def _encoded(self, document: Document) -> Encoded:
        (vectors,) = self.passages.encode(self.heads_encoder, [document])
        return Encoded.of(document, vectors, self.heads_encoder)

    @torch.no_grad()
    def _encoded_for_good(self, document: Document) -> Encoded:
        """While the encoder is frozen, it takes the tuned path."""
        self.heads_encoder.merge_adapters()
        return self._encoded(document)

    def _choose(self) -> None:
        self._queries.forget()
        self.label_texts.forget()
        if self._schema or any(self._own):
            self.choice = Choice(self._schema or Schema(), *self._offers())
            if self.choice.has_named():
                self.label_texts.load()

    def _trained_parts(self) -> Sequence[nn.Module]:
        return [
            self.named,
            *(() if self.named.knows_labels else (self.encoder, self.mention_grouper)),
        ]

    def _course(self) -> Course:
        if self.course is None:
            if self.choice is None:
                self._choose()
            self.course = Course.of_choice(self.named, self.label_texts, self.choice)
        return self.course

    def _choice_for(self, document: Document) -> Choice | None:
        """In a catalogue's validation, each document has the labels that it is complete for."""
        if self.choice or self.course is None:
            return self.choice
        schema = self.course.schema_of(document.labelled or Labelled())
        return Choice(schema, Offer({}), Offer({}))

    @overrides
    def _offers(self) -> tuple[Offer, Offer]:
        types, relations = (
            Offer(offer.known if self.named.knows_labels else {}, own, self._keep_known)
            for offer, own in zip(super()._offers(), self._own, strict=True)
        )
        return types, relations

    @overrides
    def _tuned_part(self) -> Any:
        """The known labels keep their calibration and their threshold."""
        return self.named

    @overrides
    def _document_loss(self, document: Document, vectors: DocumentVectors) -> Tensor:
        if self.course is None and not (self.choice and self.choice.has_named()):
            return super()._document_loss(document, vectors)
        return self._course().loss_of(
            [document], [Encoded.of(document, vectors, self.heads_encoder)]
        )

    @overrides
    def _evaluate(self, gold: Document, vectors: DocumentVectors) -> dict[str, Any]:
        """A user's documents say nothing of the known relations, unless a schema asks for them."""
        labelled, (_, own) = gold.labelled or Labelled(), self._own
        is_asked = self._schema is not None and self._schema.relations is not None
        if own and self._keep_known and not is_asked and labelled.relations is None:
            names = frozenset(label.name for label in own)
            gold = replace(gold, labelled=replace(labelled, relations=names))
        return super()._evaluate(gold, vectors)


def _after_loading(model: SchemaExtractor, _: Any) -> None:
    model._choose()


def _with_named_heads(archive: str | None) -> str | None:
    names = weights_and_vocabulary(archive)[0] if archive else ()
    return archive if any(name.startswith(NAMED_HEADS) for name in names) else None
