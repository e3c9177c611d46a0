import re
from pathlib import Path

import pytest

from erica_plugins.formats.document_json import from_json
from erica_plugins.relations.schema.catalogue import Catalogue, Entry
from recipes.relations.pairs import UNSEEN
from recipes.schema import single_pairs
from recipes.schema.catalogue import Wikidata, public_labels
from recipes.schema.fields import read_fields
from recipes.schema.sayings import Composer, sayings, verb_labels
from recipes.schema.typed_things import tag_runs

UNSEEN_NAMES = re.compile(
    r"crosses|competition class|weight class|sports?|constellation|position played.*"
    r"|voice type|(military )?rank|main subject"
)


@pytest.fixture(scope="module")
def fields():
    return read_fields()


def facts(record):
    names = [entity["name"] for entity in record["entities"]]
    return {(names[f["head"]], f["relation"], names[f["tail"]]) for f in record["relations"]}


def test_every_written_text_has_only_labels_of_its_catalogue(fields):
    types = [*public_labels()[0], *(entry for field in fields for entry in field.types)]
    assert Catalogue(list(map(Entry.parse, types))).includes.diagonal().all()
    for field in fields[1:]:
        for record in (*field.records(), *field.records(swapped=True)):
            labelled = record["labelled"]
            assert {e["type"] for e in record["entities"]} <= set(labelled["types"])
            assert {r["relation"] for r in record["relations"]} <= set(labelled["relations"])
        assert from_json(record).entities


def test_no_written_label_is_named_as_an_unseen_relation(fields):
    entries = [*public_labels()[1], *verb_labels()]
    entries += [entry for field in fields for entry in (*field.types, *field.relations)]
    names = {name for entry in entries for name in (*entry["names"], *entry.get("reversed", ()))}
    assert not sorted(filter(UNSEEN_NAMES.fullmatch, names))


def test_wikidata_gives_no_unseen_relation(real_data):
    wikidata = Wikidata(real_data("wikidata_properties"))
    assert not any(map(wikidata.allows, UNSEEN)) and UNSEEN.isdisjoint(wikidata.between_things())
    assert "father of" in wikidata.entry("P22")["reversed"]


def test_a_verb_is_worded_both_ways():
    entries = {entry["id"]: entry for entry in verb_labels()}
    assert entries["verbs/supplies"]["names"][::2] == ["supplies", "supplied", "supplier of"]
    assert {"written by", "penned by", "writer"} <= set(entries["verbs/writes"]["reversed"])
    said = {(one.words, one.is_noun, one.is_reversed) for one in sayings(entries["verbs/owns"])}
    assert {("owned", False, False), ("is owned by", False, True), ("owner", True, True)} <= said


def test_a_saying_has_the_direction_of_its_words():
    composer = Composer(verb_labels(), {}, ["Ann", "Bo", "Cy", "Di"])
    checked = 0
    for record in composer.records("verbs/owns", 300):
        if simple := re.fullmatch(r"(\w+) (owns|is owned by) (\w+)\.", record["text"]):
            head, tail = simple.group(1, 3) if simple[2] == "owns" else simple.group(3, 1)
            assert facts(record) == {(head, "verbs/owns", tail)}
            checked += 1
    assert checked > 3


def test_tags_of_both_kinds_give_their_runs():
    assert list(tag_runs(["B-a", "I-a", "B-a", "O"])) == [((0, 2), "a"), ((2, 3), "a")]
    assert list(tag_runs(["art-film", "art-film", "x"])) == [((0, 2), "art-film"), ((2, 3), "x")]


def test_semeval_pairs_read_from_head_to_tail():
    sentences = list(single_pairs.semeval(Path("fixtures/semeval/train.txt")))
    records = list(single_pairs.own_records(sentences))
    assert all(from_json(record).entities for record in records)
    assert {s.head < s.tail for s in sentences if s.relation} == {True, False}
