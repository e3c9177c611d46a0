"""The bundled resolver. Each gate is a little under the score in docs/coreference.md."""

import json

import pytest
from allennlp.predictors import Predictor


@pytest.fixture(scope="module")
def resolver():
    return Predictor.from_path("pretrained:coref")


def test_it_beats_the_rules_on_wikicoref(allennlp, real_data):
    output = allennlp("evaluate", "pretrained:coref", real_data("wikicoref") / "dev.conll")
    assert json.loads(output)["conll_f1"] >= 0.55


def test_it_keeps_its_score_on_the_start_of_gap(allennlp, real_data, tmp_path):
    rows = (real_data("gap") / "gap-validation.tsv").read_text().splitlines(keepends=True)
    (tmp_path / "gap.tsv").write_text("".join(rows[:151]))
    output = allennlp("evaluate", "pretrained:coref", tmp_path / "gap.tsv")
    assert json.loads(output)["gap_f1"] >= 0.68


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        (
            "Mr Hale hired Mr Dunn. Mr Dunn later sued Mr Hale.",
            [("PER", ["Mr Hale", "Mr Hale"]), ("PER", ["Mr Dunn", "Mr Dunn"])],
        ),
        ("Ilsa Voss was born in Oslo. She founded Kelvar.", [("PER", ["Ilsa Voss", "She"])]),
        ("Ilsa Voss praised Tobin Marsh. He blushed.", [("PER", ["Tobin Marsh", "He"])]),
        ("Kelvar opened a plant. It was raining.", []),
        ("Kelvar makes maps. The company is small.", [("ORG", ["Kelvar", "The company"])]),
        ("He left Oslo. The Oslo police knew.", [("LOC", ["Oslo", "Oslo"])]),
    ],
)
def test_short_texts_get_typed_and_likely_clusters(resolver, text, entities):
    found = resolver.predict(text)["entities"]
    assert [(e["type"], [m["text"] for m in e["mentions"]]) for e in found] == entities
    assert all(0.5 < m["score"] < 1 for entity in found for m in entity["mentions"])


def test_only_pronouns_are_rewritten_on_request(resolver):
    text = "Selma Roe died in 1987. Roe was a dentist. She lived in Oslo."
    resolved = resolver.predict_json({"text": text, "rewrite": "pronouns"})["resolved"]
    assert resolved == text.replace("She", "Selma Roe")
