import math

import numpy as np
import pytest
import torch

from erica_plugins.document import Labelled, WordRange
from erica_plugins.errors import InputError
from erica_plugins.formats.document_json import from_json
from erica_plugins.formats.schema import Label, read_schema
from erica_plugins.relations.evaluation.calibration import CautiousCalibration
from erica_plugins.relations.schema.aids import NO_AIDS, NewLabelAids
from erica_plugins.relations.schema.catalogue import Catalogue, Entry
from erica_plugins.relations.schema.choice import Choice, Offer
from erica_plugins.relations.schema.example_bank import ExampleBank
from erica_plugins.relations.schema.losses import direction_loss, label_loss
from erica_plugins.relations.schema.meetings import Mentions, meetings, slices
from erica_plugins.relations.schema.targets import pair_targets, span_targets
from tests.helpers import with_entities

TYPES = Offer({"PER": "PER", "ORG": "ORG"})
RELATIONS = Offer({"P19": "place of birth", "P108": "employer"})


def choice(schema, relations=RELATIONS):
    return Choice(read_schema(schema), TYPES, relations)


def test_a_known_label_is_chosen_by_id_or_name_and_keeps_the_users_spelling():
    chosen = choice({"entities": ["per", "drug"], "relations": ["Place_of_Birth", "p108", "owns"]})
    assert chosen.types.known == {"PER": "per"} and chosen.types.named == (Label("drug"),)
    assert chosen.relations.known == {"P19": "Place_of_Birth", "P108": "p108"}
    assert chosen.relation_names()["p108"] == "employer"


def test_a_label_that_a_user_trained_comes_before_a_known_one():
    own = Offer(RELATIONS.known, [Label("P19", wording="born in")], gives_known=True)
    assert choice({}, own).relations.known == {"P108": "P108"}
    assert choice({"relations": ["p19"]}, own).relations.named == (Label("p19", wording="born in"),)


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"relations": ["P19", "place of birth"]}, r"relations\[1\].name: .* the same as 'P19'"),
        ({"relations": [{"name": "a", "head": ["drug"]}]}, r"relations\[0\].head: 'drug' is an un"),
    ],
)
def test_a_schema_that_does_not_fit_the_model_is_refused(schema, message):
    with pytest.raises(InputError, match=message):
        choice(schema)


def test_the_loss_of_an_example_worked_on_paper():
    logits = torch.tensor([[2.0, 1.0, 0.0, 9.0], [-1.0, 0.5, 9.0, 9.0]])
    true, false, broader = torch.tensor(
        [[[1, 1, 0, 0], [0] * 4], [[0, 0, 1, 0], [1, 1, 0, 0]], [[0, 1, 0, 0], [0] * 4]]
    ).bool()
    e = math.exp
    first = math.log(2) + math.log(1 + e(-2)) + math.log(1 + e(-1))
    ranking = math.log(1 + (e(0) + e(1)) / e(2))
    second = math.log(1 + e(-1) + e(0.5))
    assert label_loss(logits, true, false, broader) == pytest.approx(first + ranking + second)


def test_only_a_triple_whose_reverse_is_false_has_a_direction_to_learn():
    logits = torch.tensor([[2.0, 5.0], [3.0, 1.0]])
    true, false = torch.tensor([[[1, 1], [0, 1]], [[0, 0], [1, 0]]]).bool()
    loss = direction_loss(logits, true, false, torch.tensor([1, 0]))
    assert loss == pytest.approx(math.log(1 + math.e))


def test_the_best_logit_goes_to_the_most_similar_label_that_is_allowed():
    logits = torch.tensor([[1.0, 0.0, -math.inf], [-math.inf] * 3])
    similarities = torch.tensor([[0.1, 0.4, 0.9]] * 2)
    reranked = NewLabelAids(similarity_weight=10).reranked(logits, similarities)
    assert reranked.flatten().tolist() == pytest.approx([-1, 1, *[-math.inf] * 4])
    assert torch.equal(NO_AIDS.reranked(logits, similarities, similarities), logits)


def test_entities_meet_in_each_sentence_that_they_share_or_else_once():
    a, b, c = ([WordRange(n, n + 1) for n in own] for own in ([0, 10], [2, 12], [24, 28]))
    mentions, sentences = Mentions.of([a, b, c]), np.repeat([0, 1, 2], 10)

    def starts(passages, distance):
        pairs = meetings(mentions, sentences, [WordRange(n, 30) for n in passages], distance)
        assert (pairs[::2] == pairs[1::2, ::-1]).all()
        return mentions.spans[pairs[::2], 0].tolist()

    assert starts([0], 50) == [[0, 2], [10, 12], [10, 24], [12, 24]]
    assert starts([0], 12) == [[0, 2], [10, 12], [12, 24]]
    assert starts([0, 20], 50) == [[0, 2], [10, 12]]


def test_slices_keep_every_pair_in_order_and_stay_short():
    mentions = Mentions.of([[WordRange(n, n + 1)] for n in range(0, 3000, 3)])
    pairs = meetings(mentions, np.zeros(3000, dtype=int), [WordRange(0, 3000)], 96)
    parts = list(slices(mentions, pairs))
    assert (np.concatenate(parts) == pairs).all()
    assert max(np.ptp(mentions.spans[part]) for part in parts) <= 300


def marked(catalogue, row):
    return {entry.id for entry, yes in zip(catalogue.entries, row, strict=True) if yes}


def test_what_a_span_says_of_the_types_of_other_sets():
    entries = [
        ("person", None, None),
        ("actor", "person", "one"),
        ("judge", "person", "one"),
        ("singer", "person", "two"),
        ("drug", None, "two"),
    ]
    types = Catalogue([Entry(id=key, names=[key], parent=p, set=s) for key, p, s in entries])
    complete = np.tile(types.mask(frozenset({"actor"})), (3, 1))
    true, false, broader = span_targets([1, -1, None], complete, types, ~np.eye(5, dtype=bool))
    assert [marked(types, row) for row in true] == [{"actor", "person"}, set(), set()]
    assert [marked(types, row) for row in false] == [{"judge", "drug"}, {"actor"}, set()]
    assert marked(types, broader[0]) == {"person"}


def test_what_a_pair_says_of_the_relations_of_other_sets():
    relations = Catalogue([Entry(id=key, names=[key]) for key in ("owns", "sues", "has", "eats")])
    unlike = np.array([[0, 1, 0, 1]] * 4, dtype=bool)
    record = with_entities("Ann owns Bo.", "Ann", "Bo") | {
        "relations": [{"head": 0, "tail": 1, "relation": "owns"}],
        "labelled": {
            "relations": ["owns", "sues"],
            "except": [{"head": 1, "tail": 0, "relation": "sues"}],
        },
    }
    pairs = np.array([[2, 3], [3, 2]])
    true, false, _ = pair_targets([from_json(record)] * 2, pairs, relations, unlike)
    assert [marked(relations, row) for row in true] == [{"owns"}, set()]
    assert [marked(relations, row) for row in false] == [{"sues", "eats"}, {"owns"}]


def test_a_label_is_worded_both_ways_in_training_only():
    owns = Catalogue([Entry(id="o", names=["owns", "has"], reversed=["owned by"])])
    wordings = {(name, back) for (name, _), back in (owns.worded(0, True) for _ in range(300))}
    assert wordings == {("owns", False), ("has", False), ("owned by", True)}
    assert owns.worded(0, False) == (("owns", None), False)
    assert owns.labels(Labelled().relations) == (Label("o", wording="owns"),)


def test_an_item_is_never_its_own_example():
    bank = ExampleBank(share=1)
    bank.add("a", "one", torch.tensor([1.0, 0]))
    bank.add("a", "two", torch.tensor([0, 1.0]))
    bank.add("b", "one", torch.tensor([1.0, 1]))
    means, counts = bank.prototypes(["a", "b"], {"one"}, torch.zeros(1, 2))
    assert means.tolist() == [[0, 1], [0, 0]] and counts.tolist() == [1, 0]


def test_a_few_right_triples_do_not_make_a_score_certain():
    calibration = CautiousCalibration()
    calibration.fit(np.linspace(0.9, 0.999999, 23), np.ones(23))
    assert calibration(np.array([0.5, 0.999999])) == pytest.approx([0.5, 24 / 25])
