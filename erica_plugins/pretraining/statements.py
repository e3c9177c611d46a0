"""A statement is one sentence that mentions both entities of a triple."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple

from erica_plugins.document import Document, Mention, Relation, Span


class Statement(NamedTuple):
    document: Document
    triple: Relation
    sentence: int
    head: Mention
    tail: Mention

    def entity_pair(self) -> tuple[str, ...]:
        """What makes its head and tail the same ones in another document."""
        entities = self.document.entities or ()
        pair = entities[self.triple.head], entities[self.triple.tail]
        return tuple(entity.id or entity.name.casefold() for entity in pair)

    def relation(self) -> str:
        return self.triple.relation

    def text(self) -> str:
        return self.document.text_of(self.document.sentences[self.sentence])

    def alone(self) -> Document:
        """The sentence as a document, with these two entities and this triple."""
        source, sentence = self.document, self.document.sentences[self.sentence]

        def moved(span: Span) -> Mention:
            return Mention(span.start - sentence.start, span.end - sentence.start)

        entities = tuple(
            replace((source.entities or ())[index], mentions=(moved(mention),))
            for index, mention in ((self.triple.head, self.head), (self.triple.tail, self.tail))
        )
        words = tuple(map(moved, source.words[slice(*source.word_range(sentence))]))
        triple = replace(self.triple, head=0, tail=1, evidence=())
        return Document(self.text(), words, (moved(sentence),), entities, (triple,))


Kinship = Callable[[Statement], Hashable]
"""Statements with the same value are positives."""


def statements_of(document: Document) -> list[Statement]:
    in_sentence = [
        {
            index: mention
            for mention in reversed(entity.mentions)
            if mention.end <= document.sentences[index := document.sentence_index(mention)].end
        }
        for entity in document.entities or ()
    ]
    return [
        Statement(document, triple, sentence, head, tail)
        for triple in document.relations or ()
        for sentence, head in in_sentence[triple.head].items()
        if (tail := in_sentence[triple.tail].get(sentence))
        and (head.end <= tail.start or tail.end <= head.start)
    ]
