"""Adds the resolver's pronouns and descriptions to the relation model's entities."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from erica_plugins.document import Document, Entity, Mention, Relation
from erica_plugins.text.naming import plain_words
from erica_plugins.text.phrases import Kind, describe


def with_references(document: Document, clusters: Sequence[Entity]) -> Document:
    """A cluster goes to the entity that holds the head words of most of its mentions.

    Entities are never merged, and gain no names: the relation model groups those better.
    """
    entities = list(document.entities or ())
    words = plain_words(document)
    owners = {
        word: index
        for index, ranges in enumerate(document.entity_ranges())
        for mention in ranges
        for word in range(*mention)
    }
    for cluster in clusters:
        votes: Counter[int] = Counter()
        references: list[Mention] = []
        for mention in cluster.mentions:
            start, end = document.word_range(mention)
            phrase = describe(words[start:end])
            if (owner := owners.get(start + phrase.head)) is not None:
                votes[owner] += 1
            elif phrase.kind != Kind.NAME:
                references.append(mention)
        (winner, most), (_, second), *_ = [*votes.most_common(2), (0, 0), (0, 0)]
        if most > second:
            added = [
                m
                for m in references
                if winner not in map(owners.get, range(*document.word_range(m)))
            ]
            entities[winner] = entities[winner].with_references(added)
    return replace(document, entities=tuple(entities))


def with_wider_evidence(document: Document, before: Document) -> Document:
    """Where only added mentions bring two entities into one sentence, evidence has such a one."""
    old, new = (
        [set(map(version.sentence_index, entity.mentions)) for entity in version.entities or ()]
        for version in (before, document)
    )

    def widened(triple: Relation) -> Relation:
        shared = new[triple.head] & new[triple.tail]
        if old[triple.head] & old[triple.tail] or not shared.isdisjoint(triple.evidence):
            return triple
        return replace(triple, evidence=tuple(sorted({*triple.evidence, *sorted(shared)[:1]})))

    return replace(document, relations=tuple(map(widened, document.relations or ())))
