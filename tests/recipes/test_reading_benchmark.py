import json

import pytest
from reading import figures
from reading_cases import conll04_cases, joined, knowledgenet_cases, written_case
from reading_scores import Case, Fact, matches, score

from erica_plugins.document import Document, Entity, Mention, Relation

TEXT = "Ruben Aske leads Kelvar in Oslo, Norway."
TYPES = {"Ruben Aske": "PER", "Kelvar": "ORG", "Oslo": "LOC", "Norway": "LOC"}
ASKE, KELVAR, OSLO, NORWAY = (Mention(TEXT.index(n), TEXT.index(n) + len(n)) for n in TYPES)


def found(*triples):
    spans = (ASKE, KELVAR, OSLO, NORWAY)
    entities = (Entity(n, (s,), t) for (n, t), s in zip(TYPES.items(), spans, strict=True))
    relations = (Relation(head, tail, r, score=sure) for head, r, tail, sure in triples)
    return Document(TEXT, (), (), tuple(entities), tuple(relations))


def test_mentions_match_on_half_of_the_longer_one():
    assert matches((0, 10), (5, 10))
    assert not matches((0, 10), (6, 10))


def test_knowledgenet_counts_the_property_once_and_skips_rows_with_pronouns(tmp_path):
    def row(subject):
        ends = {"subject": ASKE._asdict() | {"text": subject}}
        ends["object"] = KELVAR._asdict() | {"text": "Kelvar"}
        return json.dumps({"text": TEXT, "property": "EMPLOYEE_OR_MEMBER_OF", "facts": [ends]})

    path = tmp_path / "dev.jsonl"
    path.write_text(f"{row('Ruben Aske')}\n{row('He')}\n")
    document = found(
        (0, "P108", 1, 0.8), (0, "P463", 1, 0.6), (0, "P108", 2, 0.75), (1, "P159", 2, 0.8)
    )
    tally = score(knowledgenet_cases(path), [document])
    assert (tally.precision, tally.recall, tally.near_eight_tenths) == (0.5, 1, [True, False])
    assert score(knowledgenet_cases(path), [document], threshold=0.78).f1 == 1


def test_conll04_reads_direction_and_the_type_of_the_subject(tmp_path):
    path = tmp_path / "dev.json"
    relations = [
        [0, 2, 3, 4, "Work_For"],
        [3, 4, 5, 6, "OrgBased_In"],
        [5, 6, 7, 8, "Located_In"],
        [0, 2, 5, 6, "Live_In"],
    ]
    tokens = ["Ruben", "Aske", "leads", "Kelvar", "in", "Oslo", ",", "Norway", "."]
    path.write_text(json.dumps([{"tokens": tokens, "relations": relations}]))
    document = found((1, "P488", 0, 1), (1, "P131", 2, 1), (2, "P150", 3, 1), (0, "P17", 3, 1))
    tally = score(conll04_cases(path), [document])
    assert (tally.facts, tally.found, tally.both_ends, tally.claims, tally.right) == (3, 2, 3, 3, 2)
    assert figures({"conll04": tally}) == {"CoNLL04, F1": pytest.approx(2 / 3)}


def test_joined_documents_keep_their_facts():
    case = Case(TEXT, (Fact((OSLO,), (NORWAY,), ("P17",)),))
    first, second = joined([case] * 26, "\n")
    assert (len(first.facts), len(second.facts)) == (25, 1)
    assert {first.text[slice(*fact.object[0])] for fact in first.facts} == {"Norway"}


def test_written_texts_count_stated_and_unstated_facts():
    case = written_case(
        {
            "text": TEXT,
            "kind": "near",
            "entities": [{"mentions": [span._asdict()]} for span in (ASKE, KELVAR, OSLO)],
            "stated": [{"head": 0, "tail": 1, "relations": ["P108", "P463"]}],
            "unstated": [{"head": 0, "tail": 2, "relations": [r]} for r in ("P19", "P20")],
        }
    )
    tally = score([case], [found((0, "P463", 1, 0.9), (0, "P19", 2, 0.9))])
    assert (tally.recall, tally.unstated_asserted) == (1, 0.5)
    assert tally.errors == [(TEXT, ["unstated: Ruben Aske | P19 | Oslo"])]
