import json
from math import isclose

import pytest
from allennlp.commands.train import train_model_from_file
from allennlp.data import Vocabulary
from allennlp.predictors import Predictor

from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.errors import InputError
from erica_plugins.relations.sentence.model import SentenceRelationClassifier
from erica_plugins.relations.sentence.readers import SentenceReader
from tests.helpers import with_entities, write_lines

METRICS = {
    "semeval": "macro_f1",
    "tacred": "f1",
    "wiki80": "accuracy",
    "figer": "accuracy",
    "wikihop": "accuracy",
    "wikihop_masked": "accuracy",
    "glue": "f1",
}


@pytest.fixture
def predictor(task_run):
    return lambda task: Predictor.from_path(task_run(task) / "model.tar.gz")


@pytest.mark.parametrize("task", METRICS)
def test_a_fixture_fits_its_data_and_its_archive_predicts(task, task_run, allennlp):
    archive = task_run(task) / "model.tar.gz"
    data = json.loads((task_run(task) / "config.json").read_text())["train_data_path"]
    assert json.loads(allennlp("evaluate", archive, data))[METRICS[task]] == 1
    alone, batched = (
        [json.loads(line, parse_float=lambda x: round(float(x), 2)) for line in out.splitlines()]
        for out in (allennlp("predict", archive, data, "--batch-size", size) for size in (1, 8))
    )
    assert alone == batched != []


def test_a_semeval_label_gives_the_direction_and_other_gives_no_triple(predictor):
    semeval = predictor("semeval")
    output = semeval.predict("The <e1>smoke</e1> came from the <e2>fire</e2>.")
    assert output == semeval.predict_json(with_entities(output["text"], "smoke", "fire"))
    (relation,) = output["relations"]
    assert output["label"] == "Cause-Effect(e2,e1)" and len(output["scores"]) == 19
    assert (relation["head"], relation["tail"], relation["relation"]) == (1, 0, "Cause-Effect")
    assert semeval.predict("A <e1>baker</e1> met a <e2>sailor</e2>.")["relations"] == []
    with pytest.raises(InputError, match="found 0, and a relation needs 2"):
        semeval.predict("No tags.")


@pytest.mark.parametrize("markers", [True, False])
def test_context_suits_entities_that_touch_nest_or_fill_the_sentence(task_run, markers):
    vocab = Vocabulary.from_files(task_run("wiki80") / "vocabulary")
    encoder = DocumentEncoder("fixtures/encoder", marker_pairs=2 * markers)
    model = SentenceRelationClassifier(vocab, encoder, context=True, markers=markers).eval()
    texts = ["<e2>Oslo</e2> <e1>Ilsa</e1>", "<e2>Dell</e2> <e1>Mara</e1>", "<e1>a <e2>b</e2></e1>"]
    examples = [SentenceReader().parse({"text": text}) for text in texts]
    logits = model.logits(examples)
    assert logits.isfinite().all() and not logits[0].allclose(logits[1])


def test_ordinary_words_can_mark_the_head_and_the_tail(task_run):
    vocab = Vocabulary.from_files(task_run("wiki80") / "vocabulary")
    encoder = DocumentEncoder("fixtures/encoder")
    model = SentenceRelationClassifier(vocab, encoder, marker_words=("@", "#"))
    example = SentenceReader().parse({"text": "<e2>Mara</e2> met <e1>Ilsa</e1>"})
    pieces, _ = model._input(example.document)
    assert pieces == encoder.to_pieces(["#", "Mara", "#", "met", "@", "Ilsa", "@"])


def test_a_label_that_the_model_lacks_is_named_with_its_record(task_run, allennlp, tmp_path):
    records = [{"text": "<e1>a</e1> <e2>b</e2>", "relation": r} for r in ("met", "odd")]
    path = write_lines(tmp_path / "dev.txt", records)
    with pytest.raises(SystemExit, match=r"dev.txt: line 2: relation: 'odd' is an unknown label"):
        allennlp("evaluate", task_run("wiki80") / "model.tar.gz", path)


def test_typing_raw_text(predictor):
    figer = predictor("figer")
    tobin, orvale = figer.predict("<e1>Tobin</e1> left <e2>Orvale</e2> .")["entities"]
    assert sorted(tobin["types"]) == ["/person", "/person/artist"]
    assert orvale["type"] == orvale["types"][0] and min(orvale["scores"]) > 0.5
    assert figer.predict("")["entities"] == []


@pytest.mark.parametrize("task", ["wikihop", "wikihop_masked"])
def test_wikihop_reads_every_support_and_says_where_candidates_are(task, predictor):
    supports = ["Rain fell all day. " * 300, "", "\U0001f389 Kelvar is in St. Dell."]
    record = {"query": "place kelvar", "supports": supports, "candidates": ["x", "st . dell"]}
    output = predictor(task).predict_json(record)
    absent, found = output["candidates"]
    assert output["answer"] == "st . dell" and absent["mentions"] == []
    assert found["mentions"] == [{"support": 2, "start": 15, "end": 23, "text": "St. Dell"}]
    assert isclose(absent["score"] + found["score"], 1, abs_tol=1e-6)
    assert predictor(task).predict_json(record | {"supports": []})["candidates"][0]["score"] == 0.5


def test_masking_hides_the_names_of_candidates(predictor):
    def scores(model, name):
        supports = [f"Ilsa was born in {name}. She left Dell."]
        output = model.predict_json(
            {"query": "p", "supports": supports, "candidates": [name, "dell"]}
        )
        return [candidate["score"] for candidate in output["candidates"]]

    masked, plain = predictor("wikihop_masked"), predictor("wikihop")
    assert scores(masked, "Orvale") == scores(masked, "Quill Marsh")
    assert scores(plain, "Orvale") != scores(plain, "Quill Marsh")


def test_glue_submission_from_a_test_file_without_labels(task_run, allennlp, tmp_path):
    path = tmp_path / "test.tsv"
    rows = [
        "0\tShe met Dell.\tHe left Orvale.",
        "1\tIlsa founded Kelvar.\tKelvar was founded by Ilsa.",
    ]
    path.write_text("\n".join(["index\t#1 String\t#2 String", *rows]))
    archive = task_run("glue") / "model.tar.gz"
    output = allennlp("predict", archive, path, "--predictor", "glue_submission")
    assert output == "index\tprediction\n0\t0\n1\t1\n"


def test_glue_takes_empty_and_very_long_texts(predictor):
    records = [{"text": text, "text_pair": text} for text in ("", "rain " * 500)]
    assert all(0.5 <= o["score"] <= 1 for o in predictor("glue").predict_batch_json(records))
    with pytest.raises(InputError, match="text_pair: is missing"):
        predictor("glue").predict("Alone.")


def test_stsb_learns_scores(tmp_path):
    settings = {f"{use}_data_path": "fixtures/glue/stsb.tsv" for use in ("train", "validation")}
    settings |= {f"{use}dataset_reader.task": "stsb" for use in ("", "validation_")}
    settings |= {"model.type": "glue_regressor", "model.metric.type": "glue_correlations"}
    settings["trainer.validation_metric"] = "+pearson"
    train_model_from_file("fixtures/glue/experiment.jsonnet", tmp_path, settings)
    assert json.loads((tmp_path / "metrics.json").read_text())["best_validation_pearson"] > 0.9
    pair = {"sentence1": "Ilsa founded Kelvar.", "sentence2": "Kelvar was founded by Ilsa."}

    assert 4 < Predictor.from_path(tmp_path / "model.tar.gz").predict_json(pair)["score"] <= 5
