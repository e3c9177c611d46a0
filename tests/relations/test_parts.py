import math
from itertools import permutations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from erica_plugins.document import WordRange
from erica_plugins.errors import InputError
from erica_plugins.modeling.field import document_of
from erica_plugins.relations.entities.names import RECENT_NAMES, Name, earlier_candidates
from erica_plugins.relations.pairs.classifiers import BilinearClassifier
from erica_plugins.relations.pairs.losses import BinaryCrossEntropy
from erica_plugins.relations.pairs.nearby import evidence, nearby_pairs
from erica_plugins.relations.reader import DocredReader
from tests.helpers import docred_fixture, write_lines


@given(st.lists(st.lists(st.integers(0, 40), min_size=1, max_size=3), max_size=6))
def test_nearby_pairs_are_those_within_the_distance(starts):
    entities = [[WordRange(start, start + 1) for start in entity] for entity in starts]
    expected = [
        [head, tail]
        for head, tail in permutations(range(len(starts)), 2)
        if min(abs(a - b) for a in starts[head] for b in starts[tail]) <= 5
    ]
    assert nearby_pairs(entities, 5).tolist() == expected


def test_too_many_pairs_are_refused():
    with pytest.raises(InputError, match=r"49,995,000 pairs of mentions .* limit is 20,000,000"):
        nearby_pairs([[WordRange(0, 1)]] * 10_000, 5)


def test_evidence():
    assert evidence([0, 2, 5], [2, 5, 9]) == (2, 5)
    assert evidence([0, 9], [3, 7, 20]) == (7, 9)


def test_the_classifier_is_torchs_bilinear_layer():
    classifier = BilinearClassifier(input_dim=4, num_relations=3)
    entities, pairs = torch.randn(5, 4), torch.tensor([[0, 3], [0, 4], [2, 0], [4, 3]])
    weight = classifier.weight.transpose(0, 1)
    expected = torch.nn.functional.bilinear(*entities[pairs.T], weight, classifier.bias)
    torch.testing.assert_close(classifier(entities, pairs), expected)


def test_the_loss_on_paper():
    logits, gold = torch.tensor([[math.log(3), 0.0]]), torch.tensor([[True, False]])
    expected = -2 * math.log(3 / 4) - math.log(1 / 2)
    assert BinaryCrossEntropy(positive_weight=2)(logits, gold) == pytest.approx(expected)


def test_a_distant_name_with_a_shared_word_is_a_candidate():
    others = [Name((str(number),), "NUM") for number in range(RECENT_NAMES + 5)]
    *_, last = earlier_candidates([Name(("ilsa", "voss"), "PER"), *others, Name(("voss",), "PER")])
    assert last[0] == 0 and len(last) == RECENT_NAMES + 1


def test_partitions_are_seeded_and_nested(tmp_path):
    records = [docred_fixture()[0] | {"title": str(number)} for number in range(200)]
    path = write_lines(tmp_path / "train.jsonl", records)

    def titles(fraction, seed):
        return {document_of(i).title for i in DocredReader(fraction, seed).read(path)}

    assert [len(titles(fraction, 1)) for fraction in (0.01, 0.1, 1)] == [2, 20, 200]
    assert titles(0.01, 1) < titles(0.1, 1) == titles(0.1, 1) != titles(0.1, 2)


def test_unlabelled_records_cannot_train(tmp_path):
    path = write_lines(tmp_path / "train.jsonl", [{"text": "Ilsa left."}])
    with pytest.raises(InputError, match="line 1: labels: is missing"):
        list(DocredReader().read(path))


def test_two_spellings_of_a_label_are_refused(tmp_path):
    records = docred_fixture()
    records[2]["labels"][0]["r"] = "p19 "
    with pytest.raises(InputError, match=r"line 3 .* label 0: 'p19 ' is spelt 'P19' elsewhere"):
        list(DocredReader().read(write_lines(tmp_path / "train.jsonl", records)))
