"""The spaCy component `erica`. spaCy finds it with no import: `nlp.add_pipe("erica")`."""

from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

import erica_plugins
from erica_plugins.document import Document, Entity
from erica_plugins.extraction.spacy_relations import SpanRelation, register_relations
from erica_plugins.extraction.spacy_spans import AlignedGroup, span_at
from erica_plugins.pretrained import OF_SIZE

SPANS = "entities"


class EricaComponent:
    """Fills `doc.spans["entities"]` and `doc._.relations`. It reads only the document's text."""

    def __init__(self, **settings: Any) -> None:
        # Here and not on import: spaCy imports this module for every pipeline, and other
        # components have an extension of this name too.
        register_relations()
        self._settings = settings
        self._extractor = erica_plugins.load(**settings)

    def __reduce__(self) -> tuple[Any, ...]:
        """Where `nlp.pipe` starts its workers afresh, each loads the models."""
        return partial(type(self), **self._settings), ()

    def __call__(self, doc: Doc) -> Doc:
        return add_results(doc, self._extractor(doc.text))


def add_results(doc: Doc, document: Document) -> Doc:
    """Puts the entities and relations of `document` into a `doc` of the same text."""
    entities = document.entities or ()

    def span(number: int, mention: tuple[int, int]) -> Span:
        return span_at(doc, *mention, label=entities[number].type or "", span_id=str(number))

    mentions = sorted(span(n, m) for n, entity in enumerate(entities) for m in entity.mentions)
    doc.spans[SPANS] = AlignedGroup(doc, name=SPANS, spans=mentions)
    names = [span(n, _naming_mention(document, entity)) for n, entity in enumerate(entities)]
    doc._.relations = [
        SpanRelation(
            names[r.head],
            r.relation,
            names[r.tail],
            r.name,
            r.score,
            [span_at(doc, *document.sentences[index]) for index in r.evidence],
        )
        for r in document.relations or ()
    ]
    return doc


def _naming_mention(document: Document, entity: Entity) -> tuple[int, int]:
    mentions = entity.name_mentions() or entity.mentions
    return max(mentions, key=lambda m: document.text_of(m).split() == entity.name.split())


@Language.factory("erica", assigns=["doc.spans", "doc._.relations"])
def make_component(
    nlp: Language,
    name: str,
    model: str = OF_SIZE,
    coref_model: str | None = OF_SIZE,
    threshold: float | None = None,
    encoder: str | None = None,
    schema: dict[str, Any] | str | None = None,
    size: str = "small",
    partner_encoder: str | None = None,
) -> EricaComponent:
    return EricaComponent(
        model=model,
        coref_model=coref_model,
        threshold=threshold,
        encoder=encoder,
        schema=schema,
        size=size,
        partner_encoder=partner_encoder,
    )
