import json

import pytest
from allennlp.models.archival import load_archive
from allennlp.predictors import Predictor

from erica_plugins.errors import InputError
from erica_plugins.formats.coref_requests import from_request
from tests.helpers import write_lines

TEXT = "Ilsa Voss founded Kelvar. She left it."


def given(*spans, text=TEXT):
    return {"text": text, "mentions": [{"start": start, "end": end} for start, end in spans]}


def spans_of(entities):
    return [[(m["start"], m["end"]) for m in entity["mentions"]] for entity in entities]


def test_given_mentions_are_only_clustered(predictor):
    output = predictor.predict_json(given((26, 29), (18, 24), (0, 9), (0, 9)))
    assert spans_of(output["entities"]) == [[(0, 9), (26, 29)], [(18, 24)]]
    assert output["resolved"] == "Ilsa Voss founded Kelvar. Ilsa Voss left it."
    assert predictor.predict_json(given())["entities"] == []


def test_odd_given_mentions_come_back_exactly(archive):
    """Inside a word, over a sentence's end, wider than the model's spans, and over a window."""
    model = load_archive(archive, overrides={"model.window": 5}).model.eval()
    spans = [(0, 38), (5, 7), (18, 29), (24, 25)]
    (found,) = model.annotate([from_request(given(*spans))])
    assert sorted(m for entity in found.entities for m in entity.mentions) == spans


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (given((0, 4), (30, 99)), r"mentions\[1\]: .*38 characters"),
        (given((4, 5)), r"mentions\[0\]: .*holds no word"),
        ({"text": TEXT, "mentions": [{"start": 0, "end": 4, "text": "Mara"}]}, "is 'Ilsa'"),
        ({"text": TEXT, "mentions": [[0, 4]]}, r"mentions\[0\]"),
        ({"sentences": [["Ilsa"]], "mentions": [{"start": 0, "end": 2}]}, "given words"),
        ({"text": TEXT, "rewrite": "nouns"}, "rewrite: is 'nouns', and must be 'all' or"),
    ],
)
def test_a_bad_request_names_its_field(predictor, record, message):
    with pytest.raises(InputError, match=message):
        predictor.predict_json(record)


def test_rewrite_is_set_by_the_record_or_else_the_predictor(archive, monkeypatch):
    monkeypatch.setattr(
        "erica_plugins.coref.predictor.rewrite", lambda _, pronouns_only: pronouns_only
    )
    predictor = Predictor.from_path(archive, rewrite="pronouns")
    records = [{"text": TEXT}, {"text": TEXT, "rewrite": "all"}, given() | {"rewrite": "Pronouns"}]
    assert [one["resolved"] for one in predictor.predict_batch_json(records)] == [True, False, True]


def test_a_file_may_give_mentions_and_pages(allennlp, archive, tmp_path):
    record = given((0, 9), (26, 29)) | {"page_starts": [0, 26]}
    path = write_lines(tmp_path / "in.jsonl", [record])
    allennlp("predict", archive, path, "--output-file", tmp_path / "out.jsonl")
    output = json.loads((tmp_path / "out.jsonl").read_text())
    assert spans_of(output["entities"]) == [[(0, 9), (26, 29)]]
    assert [sentence["page"] for sentence in output["sentences"]] == [1, 2]


@pytest.mark.parametrize("text", [TEXT, "1984 was cold.", "[Note] Ilsa left."])
def test_standard_input_may_be_plain_text(predictor, monkeypatch, tmp_path, text):
    (tmp_path / "piped").write_text(text)
    with (tmp_path / "piped").open() as piped:
        monkeypatch.setattr("sys.stdin", piped)
        assert [document.text for _, document in predictor.read("-")] == [text]
