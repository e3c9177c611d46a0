"""The bundled models. These tests download all-MiniLM-L6-v2 and roberta-base."""

import json
import runpy
import sys

import pytest
from allennlp.predictors import Predictor

import erica_plugins
from erica_plugins import pretrained
from erica_plugins.errors import InputError
from erica_plugins.extraction import extractor

ARCHIVES = sorted(pretrained.FOLDER.glob("*.tar.gz"))


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_a_bundled_model_is_small_and_has_a_card(archive):
    assert archive.stat().st_size <= (15_000_000 if "-base" in archive.name else 10_000_000)
    assert archive.with_name(archive.name.replace(".tar.gz", ".md")).is_file()


def test_the_demo_prints_triples(capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["demo.py"])
    runpy.run_path("examples/demo.py", run_name="__main__")
    assert "Ada Lovelace --place of birth--> London" in capsys.readouterr().out


def test_a_name_across_a_window_edge_comes_back_whole_and_once():
    predictor = Predictor.from_path("pretrained:relations")
    filler = "It rained all day. "
    for extra in range(4):  # One of these puts the seam between two windows inside the name.
        text = filler * 55 + "so " * extra + "Ilsa Marie Voss was born in Oslo. " + filler * 54
        found = [m["text"] for e in predictor.predict(text)["entities"] for m in e["mentions"]]
        assert found == ["Ilsa Marie Voss", "Oslo"]


@pytest.fixture(scope="module")
def resolver():
    return Predictor.from_path("pretrained:coref")


@pytest.mark.parametrize(
    ("text", "name", "pronoun"),
    [
        ("  Ilsa  left.\r\n\r\nShe\twaved.", (2, 6), (17, 20)),
        ("\U0001f389 Ilsa won. She smiled.", (2, 6), (12, 15)),
        ("Rene\u0301e Voss sang. She bowed.", (0, 11), (18, 21)),
        ("Ilsa typed [SEP] and [PAD] at Kelvar. She left.", (0, 4), (38, 41)),
    ],
)
def test_a_pronoun_joins_its_name_at_the_right_offsets(resolver, text, name, pronoun):
    entities = resolver.predict(text)["entities"]
    assert [[(m["start"], m["end"]) for m in e["mentions"]] for e in entities] == [[name, pronoun]]


@pytest.mark.parametrize("text", ["", " \n\t", ".", "Ilsa", "Hi there"])
def test_a_very_short_text_has_no_clusters(resolver, text):
    output = resolver.predict(text)
    assert output["clusters"] == [] and output["resolved"] == text


def test_the_example_of_the_docs(resolver):
    resolved = resolver.coref_resolved("Ilsa Voss founded Kelvar. She lives in Oslo.")
    assert resolved == "Ilsa Voss founded Kelvar. Ilsa Voss lives in Oslo."


def test_the_resolver_reaches_its_target(allennlp, real_data):
    metrics = json.loads(allennlp("evaluate", "pretrained:coref", real_data("litbank") / "dev"))
    assert metrics["conll_f1"] >= 0.67


def test_the_readmes_command_shows_pronouns_in_the_evidence(allennlp):
    result = json.loads(allennlp("extract", "examples/sample.txt"))
    entities = result["entities"]
    born = next(r for r in result["relations"] if r["name"] == "place of birth")
    assert {"Ada Lovelace", "She"} <= {m["text"] for m in entities[born["head"]]["mentions"]}
    assert entities[born["tail"]]["name"] == "London" and 1 in born["evidence"]


def test_the_base_size_reads_a_short_text_with_known_and_new_labels(allennlp, tmp_path):
    (text := tmp_path / "a.txt").write_text("Ilsa Voss was born in Oslo. She works for Kelvar.")
    (schema := tmp_path / "schema.json").write_text('{"relations": ["P19", "works for"]}')
    result = json.loads(allennlp("extract", text, "--size", "base", "--schema", schema))
    names = [entity["name"] for entity in result["entities"]]
    assert {(names[r["head"]], r["relation"], names[r["tail"]]) for r in result["relations"]} == {
        ("Ilsa Voss", "P19", "Oslo"),
        ("Ilsa Voss", "works for", "Kelvar"),
    }
    assert [m["text"] for m in result["entities"][0]["mentions"]] == ["Ilsa Voss", "She"]


@pytest.mark.parametrize(
    ("arguments", "relations", "coref"),
    [
        ({}, "pretrained:relations", "pretrained:coref"),
        ({"schema": {"relations": ["owns"]}}, "pretrained:relations-whole", "pretrained:coref"),
        ({"size": "base"}, "pretrained:relations-base", "pretrained:coref-base"),
        ({"size": "base", "coref_model": None}, "pretrained:relations-base", None),
        ({"size": "base", "model": "own.tar.gz"}, "own.tar.gz", "pretrained:coref-base"),
        (
            {"size": "base", "coref_model": "pretrained:coref"},
            "pretrained:relations-base",
            "pretrained:coref",
        ),
    ],
)
def test_a_size_chooses_the_archives_that_are_not_given(monkeypatch, arguments, relations, coref):
    monkeypatch.setattr(extractor, "Extractor", lambda settings, _: settings)
    settings = erica_plugins.load(**arguments)
    assert (settings.model, settings.coref_model) == (relations, coref)


def test_an_unknown_size_is_refused():
    with pytest.raises(InputError, match="size: expected small or base, got 'large'"):
        erica_plugins.load(size="large")
