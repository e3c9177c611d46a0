import math
from random import Random

import pytest
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from erica_plugins.document import WordRange
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.markers import insert_markers
from erica_plugins.formats.documents import parse_document
from erica_plugins.pretraining import relation_discrimination
from erica_plugins.pretraining.entity_discrimination import EntityDiscrimination, Query
from erica_plugins.pretraining.masked_language import MaskedLanguage
from erica_plugins.pretraining.objective import Reading
from erica_plugins.pretraining.relation_discrimination import Pairs, RelationDiscrimination
from tests.helpers import docred_fixture

X, Y = [1.0, 0.0], [0.0, 1.0]


@pytest.fixture(scope="module")
def encoder():
    return DocumentEncoder("fixtures/encoder").eval()


def prepare(objective, encoder, record, seed=0):
    document = parse_document(record, {"P19": "place of birth"})
    reading = Reading(encoder.to_pieces(document.word_texts()), document.entity_ranges())
    return objective.prepare(document, reading, encoder.to_pieces, Random(seed))


def test_ed_on_paper():
    # Cosines to the head: tail 0.8, negatives 0.6 and 0, and 1 for another true tail.
    entities = torch.tensor([[2.0, 0.0], [4.0, 3.0], [3.0, 4.0], Y, X])
    query = Query(0, 1, [False, False, True, True, False])
    loss, correct, total = EntityDiscrimination().outcome([entities], [query], Random(0))
    expected = -math.log(math.exp(16) / (math.exp(16) + math.exp(12) + math.exp(0)))
    assert (loss.item(), correct, total) == (pytest.approx(expected, abs=1e-5), 1, 1)


def test_ed_asks_with_a_prefix_and_spares_other_true_tails(encoder):
    record = docred_fixture()[0]
    record["vertexSet"][0].pop()
    record["labels"] = [{"h": 0, "t": tail, "r": "P19"} for tail in (2, 3)]
    reading = prepare(EntityDiscrimination(), encoder, record)
    assert encoder.tokenizer.decode(reading.prefix) == "place of birth ilsa voss"
    assert reading.target.negatives == [False, True, False, False]


def rd_example():
    """Pairs (a, b) = (X, X) and (e, f) = (X, Y) hold r. No other pair holds s."""
    first = Pairs(["a", "b", "c", "d"], {(0, 1): ["r"]}, {"r": [(0, 1)]}, [(0, 1), (2, 3), (2, 0)])
    second = Pairs(
        ["e", "f", "b", "g"],
        {(0, 1): ["r"], (2, 3): ["s"]},
        {"r": [(0, 1)], "s": [(2, 3)]},
        [(0, 1), (2, 3)],
    )
    vectors = [torch.tensor([X, X, Y, Y]), torch.tensor([X, Y, Y, X])]
    return vectors, [first, second]


@pytest.mark.parametrize("slice_size", [1, 1000])
def test_rd_on_paper(monkeypatch, slice_size):
    monkeypatch.setattr(relation_discrimination, "_SIMILARITIES_PER_SLICE", slice_size)
    loss, correct, total = RelationDiscrimination(temperature=0.5).outcome(*rd_example(), Random(0))
    # The positives' cosine is 1/2. Against (a, b) counts only (c, d), cosine 0: (c, a) and (b, g)
    # share an entity with it. Against (e, f) count (c, d), 1/2, then (c, a) and (b, g), both 0.
    e = math.e
    expected = -math.log(e / (e + 1)) - math.log(e / (e + e + 1 + 1))
    assert (loss.item(), correct, total) == (pytest.approx(expected), 1, 2)


def test_rd_reads_no_prefix_and_caps_negatives(encoder):
    reading = prepare(
        RelationDiscrimination(negatives_per_document=5), encoder, docred_fixture()[0]
    )
    assert not reading.prefix and len(set(reading.target.negatives)) == 5


@pytest.mark.parametrize(
    ("kind", "pairs"), [("single_sentence", {(0, 1), (0, 2)}), ("cross_sentence", {(1, 2)})]
)
def test_rd_on_one_kind_of_pair(encoder, kind, pairs):
    record = docred_fixture()[2]
    record["labels"].append({"h": 1, "t": 2, "r": "P47"})
    target = prepare(RelationDiscrimination(pairs=kind), encoder, record).target
    assert set(target.negatives) == pairs | {(tail, head) for head, tail in pairs}
    assert set(target.labelled) == pairs & {(0, 2), (1, 2)}


def test_rd_caps_anchors_but_knows_every_label(encoder):
    record = docred_fixture()[0]
    record["labels"] = [{"h": 0, "t": tail, "r": "P19"} for tail in (1, 2, 3)]
    target = prepare(RelationDiscrimination(anchors_per_relation=2), encoder, record).target
    assert (len(target.anchors["P19"]), len(target.labelled)) == (2, 3)


def test_mlm_masks_as_bert_does(encoder):
    reading = prepare(MaskedLanguage(encoder), encoder, {"sents": [["rain"] * 4000]})
    (ids,), (positions, answers) = reading.pieces, reading.target
    rain = encoder.tokenizer.convert_tokens_to_ids("rain")
    assert answers == [rain] * 600
    assert {ids[p] for p in set(range(4000)) - set(positions)} == {rain}
    assert ids.count(encoder.to_pieces.mask_id) == pytest.approx(480, abs=40)
    assert sum(ids[p] == rain for p in positions) == pytest.approx(60, abs=25)


@pytest.mark.parametrize(("step", "encoder_learns"), [(4, False), (5, True)])
def test_a_new_mlm_head_warms_up_alone(step, encoder_learns):
    encoder = DocumentEncoder("fixtures/encoder")
    objective = MaskedLanguage(encoder, head_warmup_steps=5)
    reading = prepare(objective, encoder, docred_fixture()[0])
    objective.represent([reading], encoder, None, step)[0][:, 0].sum().backward()
    assert objective.bias.grad.any()
    assert any(p.grad is not None for p in encoder.parameters()) == encoder_learns


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_a_published_mlm_head_is_used_at_once(tmp_path, roberta_folder, family):
    source = roberta_folder if family == "roberta" else "fixtures/encoder"
    published = AutoModelForMaskedLM.from_pretrained(source).eval()
    published.save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(source).save_pretrained(tmp_path)
    encoder = DocumentEncoder(str(tmp_path)).eval()
    objective = MaskedLanguage(encoder)
    (rows,) = objective.represent([Reading([[10, 11, 12]], target=([1], [20]))], encoder, None, 0)
    ids = torch.tensor([[encoder.to_pieces.start_id, 10, 11, 12, encoder.to_pieces.separator_id]])
    expected = published(ids, labels=torch.tensor([[-100, -100, 20, -100, -100]])).loss
    torch.testing.assert_close(rows[0, 0], expected)
    assert objective.warmup_steps == 0


def test_markers_nest_and_an_entity_keeps_its_pair():
    entities = [[WordRange(0, 1), WordRange(2, 3)], [WordRange(0, 2)]]
    pieces, moved = insert_markers([[1], [2], [3]], entities, [(10, 11), (20, 21)], Random(0))
    inner, outer = pieces[1][0], pieces[0][0]
    assert {inner, outer} == {10, 20}
    expected = [outer, inner, 1, inner + 1, 2, outer + 1, inner, 3, inner + 1]
    assert [piece for (piece,) in pieces] == expected
    assert moved == [[(1, 4), (6, 9)], [(0, 6)]]
