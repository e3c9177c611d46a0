from dataclasses import replace

from erica_plugins.document import Relation
from erica_plugins.extraction.joining import with_references, with_wider_evidence
from erica_plugins.formats.document_json import from_json
from tests.helpers import with_entities

TEXT = "The poet Ilsa Voss met Tobin. She lives in Oslo. The daughter of Tobin wrote to Mara."


def joined(*clusters):
    def cluster(phrases):
        entities = from_json(with_entities(TEXT, *phrases)).entities
        return replace(entities[0], mentions=tuple(entity.mentions[0] for entity in entities))

    document = from_json(with_entities(TEXT, "Ilsa Voss", "Tobin", "Oslo"))
    return document, with_references(document, list(map(cluster, clusters)))


def test_pronouns_and_descriptions_join_the_entity_that_heads_their_cluster():
    _, document = joined(["The poet Ilsa Voss", "She", "The daughter of Tobin", "Mara"])
    assert [list(map(document.text_of, entity.mentions)) for entity in document.entities] == [
        ["Ilsa Voss", "She", "The daughter of Tobin"],
        ["Tobin", "Tobin"],
        ["Oslo"],
    ]


def test_a_cluster_of_two_entities_or_of_none_changes_nothing():
    for cluster in (["Ilsa Voss", "Tobin", "She"], ["She", "The daughter"]):
        before, after = joined(cluster)
        assert before == after


def test_evidence_gains_the_sentence_of_the_pronoun():
    before, after = joined(["Ilsa Voss", "She"])
    triples = Relation(0, 2, "lives in", evidence=(0,)), Relation(0, 1, "met", evidence=(0,))
    widened = with_wider_evidence(replace(after, relations=triples), before)
    assert [triple.evidence for triple in widened.relations] == [(0, 1), (0,)]
