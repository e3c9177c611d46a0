import numpy as np
import pytest
import torch

from erica_plugins.document import WordRange
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.errors import InputError
from erica_plugins.formats.document_json import from_json, to_json
from erica_plugins.relations.entities.found import as_found
from erica_plugins.relations.entities.mentions import MentionFinder, TypedMention
from erica_plugins.relations.evaluation.metrics import RelationMetrics, TrainingFacts
from erica_plugins.relations.pairs.targets import pair_targets
from tests.helpers import typed_record

TEXT = "Dr Ilsa Voss left Oslo and she joined Kelvar in Oslo"
COLUMNS = {"employer": 0, "residence": 1}


def document(labelled=None, relations=((0, 1, "employer"),)):
    record = typed_record(TEXT, ("PER", ["Ilsa Voss"], "she"), ("ORG", ["Kelvar"]))
    triples = [{"head": h, "tail": t, "relation": r, "score": 0.9} for h, t, r in relations]
    return from_json(record | {"relations": triples, "labelled": labelled})


@pytest.mark.parametrize(
    ("labelled", "known"),
    [
        (None, [[1, 1], [1, 1]]),
        ({"relations": []}, [[1, 0], [0, 0]]),
        ({"relations": ["residence"]}, [[1, 1], [0, 1]]),
        ({"pairs": [[0, 1]]}, [[1, 1], [0, 0]]),
        ({"except": [{"head": 1, "tail": 0, "relation": "employer"}]}, [[1, 1], [0, 1]]),
    ],
)
def test_a_listed_fact_is_true_and_the_rest_is_false_only_where_labelled(labelled, known):
    targets = pair_targets(document(labelled), [(0, 1), (1, 0)], np.zeros((2, 2)), COLUMNS, False)
    assert targets.gold.tolist() == [[1, 0], [0, 0]] and targets.known.tolist() == known
    assert from_json(to_json(document(labelled), with_words=True)) == document(labelled)


def test_a_fact_is_wanted_in_only_its_likeliest_place():
    scores = np.array([[1.0, 0], [2, 0]])
    targets = pair_targets(document(), [(0, 1), (0, 1)], scores, COLUMNS, False)
    assert targets.gold.tolist() == [[0, 0], [1, 0]] and targets.known.tolist() == [[0, 1], [1, 1]]


@pytest.mark.parametrize(
    ("labelled", "message"),
    [
        ({"pairs": [[0, 2]]}, r"labelled.pairs\[0\]: 2 is out"),
        ({"relation": []}, "labelled.relation"),
    ],
)
def test_bad_partial_labels_name_their_field(labelled, message):
    with pytest.raises(InputError, match=message):
        document(labelled)


def test_unmarked_names_of_an_incomplete_type_cost_nothing():
    finder, count = MentionFinder(4, ["PER", "ORG", "LOC"], word_shapes=True), len(TEXT.split())
    vectors = DocumentVectors(torch.randn(count, 4), torch.arange(count + 1))

    def loss(types, kind):
        """The finder takes "Oslo" for a `kind`, and is right about all other spans."""
        classes = {(1, 3): 1, (8, 9): 2, (4, 5): kind}
        finder.scorer.forward = lambda _, spans: (
            30 * torch.eye(4)[[classes.get(tuple(span), 0) for span in spans.tolist()]]
        )
        return float(finder.loss(document({"types": types}), vectors))

    assert loss(["PER", "ORG"], 3) == loss([], 1) == pytest.approx(0, abs=1e-3)
    assert loss(["PER", "ORG"], 1) == pytest.approx(30, abs=1)
    assert loss(None, 3) == pytest.approx(30, abs=1)


def test_found_mentions_replace_the_labelled_ones_that_they_touch():
    found = [((0, 3), "ORG"), ((4, 5), "LOC"), ((10, 11), "LOC")]
    seen = as_found(document(), [TypedMention(WordRange(*words), kind) for words, kind in found])
    assert [(e.type, list(map(seen.text_of, e.mentions))) for e in seen.entities] == [
        ("ORG", ["Dr Ilsa Voss", "she"]),
        ("ORG", ["Kelvar"]),
        ("LOC", ["Oslo", "Oslo"]),
    ]


def test_a_prediction_of_which_the_labels_say_nothing_is_not_wrong():
    predicted = document(relations=[(0, 1, "employer"), (0, 1, "residence"), (1, 0, "employer")])
    metrics = RelationMetrics()
    metrics(document({"relations": ["employer"]}), predicted, predicted, TrainingFacts())
    assert metrics.get_metric()["precision"] == 0.5
