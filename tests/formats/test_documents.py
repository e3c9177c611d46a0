import re

import pytest

from erica_plugins.errors import InputError
from erica_plugins.formats.document_json import from_json, to_json
from erica_plugins.formats.documents import parse_document, read_documents
from tests.helpers import docred_fixture, with_entities, write_lines

TEXT = "Ilsa founded Kelvar."


def spans(*pairs):
    return [{"start": start, "end": end} for start, end in pairs]


def mention(start, end, **record):
    return {"text": TEXT, "entities": [{"mentions": spans((start, end))}], **record}


def test_docred_record():
    document = parse_document(docred_fixture()[0], {"P112": "founded by"})
    ilsa = document.entities[0]
    assert (ilsa.name, ilsa.type, ilsa.mentions) == ("Ilsa Voss", "PER", ((0, 9), (55, 59)))
    assert document.relations[0].name == "founded by"
    assert document.title == "Kelvar"


def test_docred_quirks():
    vertex = [
        {"sent_id": 0, "pos": [2, 4], "type": "LOC", "global_pos": [2, 2]},
        {"sent_id": 0, "pos": [0, 1], "type": "ORG"},
        {"sent_id": 0, "pos": [0, 1], "type": "ORG"},
    ]
    document = parse_document({"sents": [["Kelvar", "or", "\u00a0", "KV"]], "vertexSet": [vertex]})
    (entity,) = document.entities
    assert [document.text_of(m) for m in entity.mentions] == ["KV", "Kelvar"]
    assert entity.type == "ORG"
    assert document.relations is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda r: r["labels"][0].update(h=7), "labels[0].h: 7 is out of range"),
        (lambda r: r["labels"][0].update(t=-1), "labels[0].t: -1 is out of range"),
        (lambda r: r["labels"][0].update(h="0"), "labels[0].h: should be a valid integer"),
        (lambda r: r["labels"][0].update(evidence=[2]), "labels[0].evidence: 2 is out of range"),
        (lambda r: r["labels"][0].pop("r"), "labels[0].r: is missing"),
        (lambda r: r["vertexSet"][1][0].update(pos=[3, 6]), "vertexSet[1][0].pos: the span (3, 6)"),
        (lambda r: r["vertexSet"][1][0].update(pos=[3, 2]), "vertexSet[1][0].pos: the span (3, 2)"),
        (lambda r: r["vertexSet"][1][0].update(sent_id=2), "vertexSet[1][0].sent_id: 2 is out"),
        (lambda r: r["vertexSet"][1].clear(), "vertexSet[1]: List should have at least 1"),
        (
            lambda r: r["sents"][0].__setitem__(3, "\u200b"),
            "vertexSet[1][0].pos: the mention '\\u200b'",
        ),
        (lambda r: r.update(Labels=r.pop("labels")), "the key 'Labels' must be spelt 'labels'"),
        (lambda r: r.pop("vertexSet"), "vertexSet: is missing"),
    ],
)
def test_docred_errors_name_file_record_and_field(tmp_path, change, message):
    records = docred_fixture()
    change(records[2])
    path = write_lines(tmp_path / "train.jsonl", records)
    with pytest.raises(InputError, match=re.escape(f"{path}: line 3 ('Mara Dell'): {message}")):
        list(read_documents(path))


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": None}, "text: should be a valid string, got None"),
        ({"text": 42}, "text: should be a valid string, got 42"),
        ({"text": b"Ilsa"}, "text: should be a valid string, got b'Ilsa'"),
        ({}, "text: is missing"),
        ("Ilsa", "expected a JSON object"),
        ({"text": TEXT, "speakers": ["Ilsa"]}, "speakers: "),
        (mention(4, 0), "entities[0].mentions[0]: the span (4, 0) is empty or reversed"),
        (mention(13, 21), "the span (13, 21) is outside the text, which has 20 characters"),
        (mention(-2, 4), "the span (-2, 4) is outside"),
        (mention(4, 5), "the mention ' ' holds only blank characters"),
        (
            mention(0, 2, words=spans((0, 4), (5, 20))),
            "the span (0, 2) does not start and end with",
        ),
        (mention(0, 4, sentences=spans((0, 12))), "sentences: none holds the word 'Kelvar'"),
        (mention(0, 4, words=spans((0, 4), (3, 9))), "words[1]: the span (3, 9)"),
        (
            mention(0, 4, relations=[{"head": 0, "tail": 1, "relation": "r"}]),
            "relations[0].tail: 1 is out of range",
        ),
        (
            {"text": TEXT, "entities": [{"mentions": [{"start": 1, "end": 5, "text": "Ilsa"}]}]},
            "entities[0].mentions[0].text: is 'Ilsa', but the text at (1, 5) is 'lsa '",
        ),
    ],
)
def test_json_errors_name_the_field(record, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_document(record)


def test_a_given_mention_inside_a_word_gets_words_of_its_own():
    document = from_json(with_entities("KelvarMills grew.", "Kelvar"))
    assert document.mention_at(document.entity_ranges()[0][0]) == (0, 6)


def test_json_with_words_reads_back_the_same():
    for record in docred_fixture():
        document = parse_document(record)
        written = to_json(document, with_words=True)
        assert from_json(written).words == document.words
        assert to_json(from_json(written), with_words=True) == written
