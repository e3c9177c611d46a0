import json
from dataclasses import replace

import numpy as np
import pytest

from erica_plugins.document import Entity, Mention, Relation
from erica_plugins.errors import InputError
from erica_plugins.formats.documents import parse_document
from erica_plugins.relations.evaluation.metrics import RelationMetrics, TrainingFacts
from erica_plugins.relations.evaluation.scoring import best_threshold
from erica_plugins.relations.evaluation.submission import score_submission
from tests.helpers import docred_fixture, write_lines

GOLD = "fixtures/docred/train.json"  # 9 facts


def facts(*rows):
    return [dict(zip(("title", "h_idx", "t_idx", "r"), row, strict=True)) for row in rows]


RIGHT = facts(("Kelvar", 1, 0, "P112"), ("Kelvar", 0, 3, "P19"), ("Mara Dell", 0, 2, "P19"))
WRONG = facts(("Kelvar", 0, 1, "P112"))


def score(tmp_path, predictions, train=None):
    path = tmp_path / "predicted.json"
    path.write_text(json.dumps(predictions))
    return score_submission(GOLD, path, train and write_lines(tmp_path / "train.jsonl", train))


def test_three_right_of_four(tmp_path):
    expected = {"precision": 3 / 4, "recall": 3 / 9, "f1": 6 / 13, "ign_f1": 6 / 13}
    assert score(tmp_path, RIGHT + WRONG) == pytest.approx(expected)


def test_repeated_predictions_count_once(tmp_path):
    assert score(tmp_path, (RIGHT + WRONG) * 3)["precision"] == 3 / 4


def test_unknown_titles_and_indexes_are_wrong(tmp_path):
    result = score(tmp_path, RIGHT + facts(("Nowhere", 1, 0, "P112"), ("Kelvar", 9, 0, "P112")))
    assert (result["precision"], result["recall"]) == (3 / 5, 3 / 9)


def test_no_predictions(tmp_path):
    assert score(tmp_path, []) == {"precision": 0, "recall": 0, "f1": 0, "ign_f1": 0}


def test_facts_seen_in_training_leave_precision_only(tmp_path):
    # Training holds (Voss, P19, Brenna), under one of the two names, and by `name`, not by tokens.
    # It also holds the wrong prediction, which stays wrong. Precision is 2 / 3, recall still 3 / 9.
    vertices = [[{"name": n, "sent_id": 0, "pos": [0, 1]}] for n in ("Voss", "Brenna", "Kelvar")]
    labels = [{"h": 0, "t": 1, "r": "P19"}, {"h": 0, "t": 2, "r": "P112"}]
    train = [{"sents": [["x"]], "vertexSet": vertices, "labels": labels}]
    result = score(tmp_path, RIGHT + WRONG, train)
    assert (result["f1"], result["ign_f1"]) == pytest.approx((6 / 13, 4 / 9))


def test_repeated_gold_facts_count_once(tmp_path):
    record = docred_fixture()[2]
    record["labels"] *= 2
    gold = write_lines(tmp_path / "gold.jsonl", [record])
    assert score_submission(gold, write_lines(tmp_path / "p.jsonl", RIGHT[2:]))["recall"] == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [(("Kelvar", "1", 0, "P112"), "h_idx: should be"), (("Kelvar", 1, 0, "p112"), "r: 'p112' is")],
)
def test_bad_predictions_are_named(tmp_path, row, message):
    with pytest.raises(InputError, match=rf"predicted.json: record 4 \('Kelvar'\): {message}"):
        score(tmp_path, RIGHT + facts(row))


def test_the_threshold_maximises_f1():
    # Of 3 facts, cuts after 0.9, 0.7 and 0.3 give F1 2/4, 4/6 and 4/7. None splits the two 0.7s.
    scores, correct = np.array([0.3, 0.7, 0.9, 0.7]), np.array([0, 1, 1, 0])
    assert best_threshold(scores, correct, gold=3, floor=0.0) == pytest.approx(0.5)


def test_end_to_end_matching_on_paper():
    gold = parse_document(docred_fixture()[2])  # One fact: Mara Dell, also Dell, P19 Dunmere.
    mara, _, dunmere = gold.entities
    split = [Entity("", (mention,), "PER") for mention in mara.mentions]
    found = replace(
        gold,
        entities=(*split, dunmere, Entity("", (Mention(10, 14),), "LOC")),
        relations=tuple(Relation(head, 2, "P19", score=0.9) for head in (0, 1, 3)),
    )
    metrics = RelationMetrics()
    metrics(gold, replace(gold, relations=()), found, TrainingFacts())
    result = metrics.get_metric()
    assert result["end_to_end_f1"] == pytest.approx(2 * 1 / (3 + 1))
    assert result["end_to_end_exact_f1"] == 0
    assert result["mention_f1"] == pytest.approx(2 * 3 / (4 + 4))
    assert result["entity_f1"] == pytest.approx(2 * 1 / (4 + 3))
