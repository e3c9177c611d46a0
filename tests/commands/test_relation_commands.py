import json
import subprocess

import pytest

from tests.helpers import ALLENNLP, assert_same_output, docred_fixture, write_lines

GOLD = "fixtures/docred/train.json"


def test_predict_writes_json_lines_in_order(
    allennlp, relation_archive, relation_predictor, tmp_path
):
    records = [{"id": 1, "text": "Ilsa Voss founded Kelvar."}, {"text": ""}, docred_fixture()[1]]
    source, target = write_lines(tmp_path / "in.jsonl", records), tmp_path / "out.jsonl"
    printed = allennlp(
        "predict", relation_archive, source, "--output-file", target, "--batch-size", 2
    )
    assert printed == target.read_text()
    for line, record in zip(printed.splitlines(), records, strict=True):
        assert_same_output(json.loads(line), relation_predictor.predict_json(record))


def test_a_bad_record_leaves_the_old_output_and_no_traceback(relation_archive, tmp_path):
    write_lines(tmp_path / "in.jsonl", [{"text": "Ilsa left."}, {"id": "b", "text": 42}])
    (tmp_path / "out.jsonl").write_text("good")
    command = [ALLENNLP, "predict", relation_archive, "in.jsonl", "--output-file", "out.jsonl"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    message = "error: in.jsonl: line 2 ('b'): text: should be a valid string, got 42"
    assert result.stderr.splitlines()[-1] == message
    assert (tmp_path / "out.jsonl").read_text() == "good"


def test_evaluate_and_score_agree_and_keep_the_threshold(
    allennlp, relation_run, relation_archive, tmp_path
):
    records = docred_fixture()
    records[0]["labels"].pop()
    records[1]["labels"].append({"h": 0, "t": 3, "r": "never trained"})
    records[1]["vertexSet"][1][0]["name"] = "Another name"
    gold, predicted = write_lines(tmp_path / "gold.jsonl", records), tmp_path / "result.json"
    evaluated = json.loads(allennlp("evaluate", relation_archive, gold))
    allennlp(
        "predict",
        relation_archive,
        gold,
        "--predictor",
        "docred_submission",
        "--use-dataset-reader",
        "--output-file",
        predicted,
        "--silent",
    )
    scored = json.loads(allennlp("score", "docred", gold, predicted, "--train", GOLD))

    # 8 of 9 predictions are right, of 9 facts. All but the renamed one were seen in training.
    expected = {"precision": 8 / 9, "recall": 8 / 9, "f1": 8 / 9, "ign_f1": 16 / 25}
    assert scored == pytest.approx(expected)
    assert {name: evaluated[name] for name in scored} == pytest.approx(expected)
    assert evaluated["threshold"] == float(relation_run[0].threshold)
    assert {"title", "h_idx", "t_idx", "r", "evidence"} <= json.loads(predicted.read_text())[
        0
    ].keys()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "docred", GOLD, "absent.json"], "absent.json"),
        (["predict", "absent.tar.gz", GOLD], "absent.tar.gz"),
        (["predict", GOLD, GOLD], "train.json: not a whole model archive"),
        (["predict", "pretrained:nothing", GOLD], "the bundled models are"),
        (["evaluate", "absent.tar.gz", GOLD, "--cuda-device", 99], "there is no GPU 99"),
    ],
)
def test_mistakes_end_with_a_message(allennlp, arguments, message):
    with pytest.raises(SystemExit, match=f"^error: .*{message}"):
        allennlp(*arguments)


def test_training_names_a_malformed_record(allennlp, tmp_path):
    records = docred_fixture()
    records[2]["labels"][0]["h"] = 7
    overrides = {"train_data_path": str(write_lines(tmp_path / "bad.jsonl", records))}
    with pytest.raises(SystemExit, match=r"bad.jsonl: line 3 \('Mara Dell'\): labels\[0\].h: 7"):
        allennlp(
            "train",
            "fixtures/docred/experiment.jsonnet",
            "-s",
            tmp_path / "run",
            "-o",
            json.dumps(overrides),
        )
