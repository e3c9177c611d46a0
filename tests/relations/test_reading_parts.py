import numpy as np
import torch

from erica_plugins.document import WordRange
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.pooling import MeanPooler
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.formats.document_json import from_json
from erica_plugins.relations.entities.grouping import MentionGrouper
from erica_plugins.relations.entities.mentions import TypedMention
from erica_plugins.relations.pairs.meetings import Meetings, closest_mentions
from erica_plugins.relations.pairs.neighbourhoods import neighbourhoods
from erica_plugins.relations.pairs.signatures import TypeSignatures
from erica_plugins.relations.passages import Paragraphs
from erica_plugins.text.segmentation import from_text
from tests.helpers import typed_record, with_entities


def numbered_vectors(document):
    count = len(document.words)
    return DocumentVectors(torch.arange(count).float()[:, None], torch.arange(count + 1))


def places(record, passages=None):
    document = from_json(record)
    vectors, ranges = numbered_vectors(document), document.entity_ranges()
    return list(neighbourhoods(document, vectors, ranges, MeanPooler(), 256, passages))


def test_a_pair_is_scored_wherever_it_meets_from_the_mentions_there():
    found = places(
        with_entities("Voss saw Kelvar. " + "So. " * 600 + "Voss ran Kelvar.", "Voss", "Kelvar")
    )
    assert [place.entities[:, 0].tolist() for place in found] == [[0, 2], [1204, 1206]]


def test_no_pair_crosses_from_one_passage_to_the_next():
    record = with_entities("Voss saw Kelvar. Aske saw Kelvar.", "Voss", "Kelvar", "Aske")
    found = places(record, [WordRange(0, 4), WordRange(4, 8)])
    assert [place.members for place in found] == [[0, 1], [1, 2]]


def test_short_paragraphs_go_together_and_each_passage_is_encoded_alone():
    parts = ["Title\n\nIlsa Voss ran a mill.", "Tobin Marsh ran a bank in Oslo.\n\nEnd"]
    whole, passages = from_text("\n\n".join(parts)), Paragraphs(min_words=5)
    assert passages(whole) == [(0, 7), (7, 16)] and passages(from_text("")) == [(0, 0)]
    encoder = DocumentEncoder("fixtures/encoder").eval()
    first, second = encoder.encode(
        [from_text(parts[0].replace("Title", "Title.")), from_text(parts[1])]
    )
    # The encoder reads a full stop after the heading, which is no word of the document.
    apart = torch.cat([first.words[:1], first.words[2:], second.words])
    torch.testing.assert_close(passages.encode(encoder, [whole])[0].words, apart)


def test_mentions_in_one_sentence_are_closer_than_neighbours_in_two():
    (place,) = places(
        with_entities("So ran Voss. Aske did not at all like Voss. Aske ran.", "Voss", "Aske")
    )
    heads, tails = place.mentions[:, 1][closest_mentions(place, np.array([[0, 1]]), 5)[:, 0]]
    assert list(zip(heads, tails, strict=True)) == [(10, 4), (2, 4), (10, 12), (2, 12), (2, 12)]


def test_a_meeting_sees_a_rival_of_the_same_type_between():
    def described(kind):
        entities = ("PER", ["Voss"]), (kind, ["Aske"]), ("LOC", ["Oslo"])
        (place,) = places(typed_record("Voss met Aske in Oslo.", *entities))
        return meetings(place, torch.tensor([[0, 2]])).vectors

    meetings = Meetings(1, dim=4)
    assert described("ORG").equal(described("MISC")) and not described("PER").equal(
        described("ORG")
    )


def test_signatures_rule_out_only_what_enough_facts_speak_against():
    signatures = TypeSignatures(["born in", "knows"], ["PER", "LOC"], min_facts=2)
    record = typed_record("Voss Oslo", ("PER", ["Voss"]), ("LOC", ["Oslo"]))
    labels = ("born in", "born in", "knows")
    triples = [{"head": 0, "tail": 1, "relation": label} for label in labels]
    for _ in range(3):
        signatures.count(from_json(record | {"relations": triples}))
    allowed = signatures(["PER", "LOC", "SHIP"], torch.tensor([[0, 1], [1, 0], [2, 1]]))
    assert allowed.tolist() == [[True, True], [False, True], [True, True]]


def groups(text, logit, *typed_names):
    document = from_json(typed_record(text, *((kind, [name]) for kind, name in typed_names)))
    mentions = [
        TypedMention(document.word_range(m), e.type) for e in document.entities for m in e.mentions
    ]
    grouper = MentionGrouper(1)
    torch.nn.init.zeros_(grouper.output.weight)
    torch.nn.init.constant_(grouper.output.bias, logit)
    found = grouper.group(document, numbered_vectors(document), mentions)
    return {entity.name: len(entity.mentions) for entity in found}


def test_the_model_chooses_only_among_names_that_can_be_one():
    text = "Peter K. Lunde met Anna Lunde. Peter Lunde left."
    names = [("PER", name) for name in ("Peter K. Lunde", "Anna Lunde", "Peter Lunde")]
    assert sorted(groups(text, 9, *names).values()) == [1, 2]
    assert sorted(groups(text, -9, *names).values()) == [1, 1, 1]


def test_the_model_alone_links_a_description():
    names = ("SHIP", "Aurora"), ("SHIP", "the ferry")
    assert groups("Aurora sank, and the ferry is lost.", 9, *names) == {"Aurora": 2}
    assert len(groups("Aurora sank, and the ferry is lost.", -1, *names)) == 2
