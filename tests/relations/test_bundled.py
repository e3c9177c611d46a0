"""The bundled models on raw text, as `extract` runs them. Gates are a little under our figures."""

import json
from pathlib import Path

import pytest
import reading
from reading_scores import score

import erica_plugins


@pytest.fixture(scope="module")
def extract():
    return erica_plugins.load()


def tally(extract, name, data=Path(), limit=None, joiner="\n\n"):
    cases = reading.cases_of(name, data, limit, joiner)
    return score(cases, extract([case.text for case in cases]))


def facts(document):
    names = [entity.name for entity in document.entities]
    return {(names[r.head], r.name, names[r.tail]) for r in document.relations}


def test_it_finds_what_short_texts_state_and_little_else(extract):
    found = tally(extract, "short")
    assert found.recall >= 0.93 and found.unstated_asserted <= 0.06


@pytest.mark.parametrize(
    ("name", "limit", "gate"), [("conll04", None, 0.52), ("knowledgenet", 400, 0.70)]
)
def test_it_reads_news_and_the_web(extract, real_data, name, limit, gate):
    assert tally(extract, name, real_data(name).parent, limit).f1 >= gate


def test_it_reads_wikipedia_apart_and_in_one_file(extract, real_data):
    data = real_data("redocred").parent
    apart = tally(extract, "redocred", data, 25).f1
    assert apart >= 0.58
    for joiner in ("\n\n", " "):
        assert tally(extract, "joined", data, 25, joiner).f1 >= 0.9 * apart


def test_it_scores_given_entities(allennlp, real_data):
    dev = real_data("redocred") / "dev.json"
    metrics = json.loads(allennlp("evaluate", "pretrained:relations", dev))
    assert metrics["f1"] >= 0.65 and metrics["end_to_end_f1"] >= 0.53


@pytest.mark.parametrize(
    "typed",
    [
        "Ada Brill was born in Warsaw.[1] She studied at Norland University.[2][3]",
        "Ada Brill was born in Warsaw. She studied at Norland\r\nUniversity.",
        "About Ada Brill\n\nAda Brill was born in Warsaw. She studied at Norland University.",
        "> Ada Brill was born in Warsaw. She studied\n> at Norland University.",
        "Ada Brill was born in War-\nsaw. She studied at Norland Uni-\nversity.",
    ],
)
def test_marks_and_wrapped_lines_change_no_fact(extract, typed):
    clean = facts(extract("Ada Brill was born in Warsaw. She studied at Norland University."))
    assert ("Ada Brill", "educated at", "Norland University") in clean
    assert facts(extract(typed)) == clean


def test_a_first_line_of_one_word_is_a_heading_and_costs_no_fact(extract):
    document = extract("Ada\nBrill was born in Warsaw.")
    assert ("Brill", "place of birth", "Warsaw") in facts(document)


def test_names_on_separate_lines_stay_apart(extract):
    document = extract("Attendees\n\nAda Brill\nOwen Tarrant\nNorland Shipping\n")
    assert {"Ada Brill", "Owen Tarrant", "Norland Shipping"} <= {e.name for e in document.entities}


def test_a_fact_counts_long_after_its_entities_first_met(extract):
    filler = "Rain fell all day. " * 400
    document = extract(
        f"Ada Brill visited Norland Shipping. {filler}Ada Brill works for Norland Shipping."
    )
    (employer,) = (r for r in document.relations if r.name == "employer")
    assert 401 in employer.evidence
