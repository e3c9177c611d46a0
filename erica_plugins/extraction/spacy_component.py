"""The spaCy component `erica`. spaCy finds it with no import: `nlp.add_pipe("erica")`."""

from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

import erica_plugins

SPANS = "entities"
_STORED = "erica_relations"


class SpanRelation(NamedTuple):
    """`head` and `tail` are the mentions that name the entities."""

    head: Span
    relation: str
    tail: Span
    name: str
    score: float
    evidence: list[Span]


class EricaComponent:
    """Fills `doc.spans["entities"]` and `doc._.relations`. It reads only the document's text."""

    def __init__(self, **settings: Any) -> None:
        self._extractor = erica_plugins.load(**settings)

    def __call__(self, doc: Doc) -> Doc:
        document = self._extractor(doc.text)

        def span(place: tuple[int, int], **labels: str) -> Span:
            return doc.char_span(*place, alignment_mode="expand", **labels)

        def tokens(place: tuple[int, int]) -> list[int]:
            return [span(place).start, span(place).end]

        entities = document.entities or ()
        doc.spans[SPANS] = sorted(
            span(mention, label=entity.type or "", span_id=str(number))
            for number, entity in enumerate(entities)
            for mention in entity.mentions
        )
        names = [
            tokens(max(e.mentions, key=lambda m: document.text_of(m).split() == e.name.split()))
            for e in entities
        ]
        # Plain values, so that the document can be saved and sent between processes.
        doc.user_data[_STORED] = [
            [
                [*names[r.head], entities[r.head].type or "", str(r.head)],
                r.relation,
                [*names[r.tail], entities[r.tail].type or "", str(r.tail)],
                r.name,
                r.score,
                [tokens(document.sentences[index]) for index in r.evidence],
            ]
            for r in document.relations or ()
        ]
        return doc


def _relations(doc: Doc) -> list[SpanRelation]:
    def entity(start: int, end: int, label: str, number: str) -> Span:
        return Span(doc, start, end, label=label, span_id=number)

    return [
        SpanRelation(
            entity(*head), relation, entity(*tail), name, score, [doc[a:b] for a, b in shown]
        )
        for head, relation, tail, name, score, shown in doc.user_data.get(_STORED, ())
    ]


@Language.factory("erica", assigns=["doc.spans", "doc._.relations"])
def make_component(
    nlp: Language,
    name: str,
    model: str = "pretrained:relations",
    coref_model: str | None = "pretrained:coref",
    threshold: float | None = None,
    encoder: str | None = None,
) -> EricaComponent:
    # Here and not on import: spaCy imports this module for every pipeline, and other components
    # have an extension of this name too.
    Doc.set_extension("relations", getter=_relations, force=True)
    return EricaComponent(
        model=model, coref_model=coref_model, threshold=threshold, encoder=encoder
    )
