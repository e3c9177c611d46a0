import json
from dataclasses import replace

import pytest

from erica_plugins.errors import InputError
from erica_plugins.formats.documents import read_documents
from erica_plugins.knowledge.corpus.recognizers import ModelRecognizer, SpacyRecognizer
from erica_plugins.knowledge.kb.builder import Sources, build_knowledge_base
from erica_plugins.text.segmentation import from_text
from tests.helpers import with_entities, write_lines
from tests.knowledge.helpers import ALL_INPUTS, FIXTURES, facts, mentions, saved

PAGES, TEXTS, DOCRED = ALL_INPUTS


def test_links_redirects_and_names_become_labelled_entities(build):
    (voss, _), _ = build(PAGES)
    assert voss.text == (
        "Ilsa Voss was a cartographer from Orvale, in Brenna. "
        "Voss founded a firm that sold sextants in Mara Dell."
    )
    assert mentions(voss) == {
        "Q1": ["Ilsa Voss", "Voss"],
        "Q8": ["cartographer"],
        "Q3": ["Orvale"],
        "Q4": ["Brenna"],
        "Q2": ["a firm"],
        "Mara Dell": ["Mara Dell"],
    }
    assert facts(voss) == {
        ("Q1", "P19", "Q3"),
        ("Q1", "P106", "Q8"),
        ("Q2", "P112", "Q1"),
        ("Q2", "P159", "Q3"),
        ("Q3", "P17", "Q4"),
    }
    assert {r.relation: r.name for r in voss.relations}["P112"] == "founded by"


def test_a_redirect_loop_is_reported_and_its_link_stays_unlinked(build, capsys):
    (voss, _), statistics = build(PAGES)
    assert (voss.entities[-1].name, voss.entities[-1].id) == ("Mara Dell", None)
    assert statistics["redirect_loops"] == 1
    assert "loop, so links to them stay unlinked: 'Mara Dell'" in capsys.readouterr().err


def test_a_namesake_needs_a_triple_with_another_entity(build, kb_without_titles, tmp_path):
    texts = ["Tobin Marsh grew up in Dunmere.", "Kelvar of Orvale owned Dunmere."]
    path = write_lines(tmp_path / "in.jsonl", [{"text": text} for text in texts])
    (born, owned), _ = build(path, kb=kb_without_titles)
    assert mentions(born)["Q6"] == ["Dunmere"]
    assert set(mentions(owned)) == {"Q2", "Q3", "Dunmere"}


def test_a_one_word_alias_links_only_as_an_abbreviation(build, tmp_path):
    [document], _ = build(saved(tmp_path / "a.txt", "Orvale, in the RB, has seven Republic days."))
    assert mentions(document) == {"Q3": ["Orvale"], "Q4": ["RB"], "Republic": ["Republic"]}


def test_a_users_own_triples_label_plain_text(build, tmp_path):
    build_knowledge_base(Sources(csv=[FIXTURES / "triples.csv"]), tmp_path / "own.duckdb")
    [document], _ = build(TEXTS, kb=tmp_path / "own.duckdb")
    assert facts(document) == {
        ("Ilsa Voss", "born in", "Orvale"),
        ("Kelvar", "founded by", "Ilsa Voss"),
    }
    assert mentions(document)["Ilsa Voss"] == ["Ilsa Voss", "Voss"]


def test_docred_keeps_words_and_entities_and_loses_its_labels(build):
    [(_, given)] = read_documents(DOCRED)
    [document], _ = build(DOCRED, spacy_pipeline="never_loaded")
    assert (document.words, document.sentences) == (given.words, given.sentences)
    assert [e.mentions for e in document.entities] == [e.mentions for e in given.entities]
    assert facts(document) == {("Q1", "P19", "Q3"), ("Q2", "P112", "Q1"), ("Q2", "P159", "Q3")}


def test_given_entities_can_be_replaced(build):
    [document], _ = build(DOCRED, replace_entities=True)
    assert mentions(document) == {"Q3": ["Orvale"], "Q2": ["Kelvar"], "Voss": ["Voss"]}


def test_entities_of_a_relation_model(build, relation_archive):
    [document], _ = build(
        DOCRED,
        entity_model=str(relation_archive),
        replace_entities=True,
        min_entities=0,
        min_triples=0,
    )
    [found] = ModelRecognizer(str(relation_archive))([replace(document, relations=None)])
    expected = {mention for entity in found for mention in entity.mentions}
    assert expected
    assert {mention for entity in document.entities for mention in entity.mentions} == expected


def test_statistics_and_each_filter(build, tmp_path):
    texts = [
        "Ilsa Voss founded Kelvar. Voss left.",
        "Rain fell.",
        "Kelvar " * 30,
        "It rained in Orvale all day.",
        "Tobin Marsh never saw Orvale.",
    ]
    path = write_lines(tmp_path / "in.jsonl", [{"text": text} for text in texts])
    broken = saved(tmp_path / "broken.txt", "[[Orvale]] " + "{{a|" * 100_000)
    assert build(path, broken, max_words=20)[1] == {
        "articles": 6,
        "documents": 1,
        "triples": 1,
        "relations": 1,
        "words_per_document": 8,
        "entities_per_document": 2,
        "linked_entities_per_document": 2,
        "triples_per_document": 1,
        "mentions_per_entity": 1.5,
        "dropped_documents": {
            "broken_markup": 1,
            "evaluation_document": 0,
            "too_few_words": 1,
            "sentence_too_long": 1,
            "too_few_entities": 1,
            "too_few_triples": 1,
        },
        "excluded_triples": 0,
        "redirect_loops": 0,
    }


@pytest.mark.parametrize("labels", [{"relations": [{"head": 0, "tail": 1, "relation": "x"}]}, {}])
def test_an_excluded_pair_goes_under_any_name_in_either_direction(build, tmp_path, labels):
    record = with_entities("I. M. Voss ran Kelvar Instruments.", "I. M. Voss", "Kelvar Instruments")
    dev = write_lines(tmp_path / "dev.jsonl", [record | labels])
    before, _ = build(PAGES)
    after, statistics = build(PAGES, exclude=[dev])
    assert facts(before[0]) - facts(after[0]) == {("Q2", "P112", "Q1")}
    assert statistics["excluded_triples"] == 1


def test_an_evaluation_document_goes_by_title_or_by_text(build, tmp_path):
    untitled = {"text": json.loads(TEXTS.read_text().splitlines()[1])["text"]}
    dev = write_lines(tmp_path / "dev.jsonl", [{"title": "ilsa_voss", "text": "x"}, untitled])
    documents, statistics = build(PAGES, TEXTS, exclude=[dev])
    assert [document.title for document in documents] == ["Tobin Marsh", "Kelvar"]
    assert statistics["dropped_documents"]["evaluation_document"] == 2


def test_a_missing_pipeline_gives_the_command(build):
    with pytest.raises(InputError, match="python -m spacy download en_not_here"):
        build(TEXTS, spacy_pipeline="en_not_here")


def test_spacys_english_pipeline_runs_on_our_words():
    pytest.importorskip("en_core_web_sm")
    document = from_text("In 1950 she moved to the United States with three maps.")
    [entities] = SpacyRecognizer("en_core_web_sm")([document])
    assert [(e.name, e.type) for e in entities] == [("1950", "TIME"), ("United States", "LOC")]
