import gc
import json
import math
import multiprocessing
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
import torch
from allennlp.predictors import Predictor

from erica_plugins.errors import InputError
from erica_plugins.relations.predictor import RelationPredictor
from tests.helpers import assert_same_output, docred_fixture, triples, with_entities
from tests.tiny_encoders import WINDOW

KELVAR = "Ilsa Voss founded Kelvar. Kelvar is based in Orvale. Voss was born in Brenna."


def at_threshold(predictor, threshold):
    return RelationPredictor(predictor._model, predictor._dataset_reader, threshold=threshold)


@pytest.fixture
def every_pair(relation_predictor):
    return at_threshold(relation_predictor, 0.0)


def mention_spans(output):
    """Also checks the two rules that hold for every result."""
    mentions = [mention for entity in output["entities"] for mention in entity["mentions"]]
    for mention in mentions:
        assert output["text"][mention["start"] : mention["end"]] == mention["text"]
        assert mention["text"] == mention["text"].strip()
    assert all(math.isfinite(score) for score in triples(output).values())
    return [(mention["start"], mention["end"]) for mention in mentions]


def test_raw_text_gives_the_documented_json(relation_predictor):
    output = relation_predictor.predict_json({"text": KELVAR, "id": 7, "title": "K"})
    assert list(output) == ["id", "title", "text", "sentences", "entities", "relations"]
    assert (output["id"], output["title"]) == (7, "K")
    assert output["entities"][0] == {
        "name": "Ilsa Voss",
        "type": "PER",
        "mentions": [
            {"start": 0, "end": 9, "text": "Ilsa Voss"},
            {"start": 53, "end": 57, "text": "Voss"},
        ],
    }
    founded = {"head": 1, "tail": 0, "relation": "P112", "name": "founded by", "evidence": [0]}
    assert founded | {"score": pytest.approx(1, abs=0.4)} in output["relations"]


def test_a_docred_record_keeps_its_entity_order_and_needs_no_labels(relation_predictor):
    record = docred_fixture()[0]
    record["vertexSet"].reverse()
    del record["labels"]
    output = relation_predictor.predict_json(record)
    assert [e["name"] for e in output["entities"]] == ["Brenna", "Orvale", "Kelvar", "Ilsa Voss"]
    assert (2, "P112", 3) in triples(output)


def test_an_output_is_a_valid_input(relation_predictor):
    output = relation_predictor.predict(KELVAR)
    assert_same_output(relation_predictor.predict_json(output), output)


def test_nothing_is_cut_off_a_long_text(every_pair):
    text = "Rain fell all day. " * 2000 + "Ilsa Voss founded Kelvar."
    output = every_pair.predict_json(with_entities(text, "Ilsa Voss", "Kelvar"))
    assert mention_spans(output) == [(38000, 38009), (38018, 38024)]
    assert {(head, tail) for head, _, tail in triples(output)} == {(0, 1), (1, 0)}
    assert output["relations"][0]["evidence"] == [2000]


def test_distant_entities_are_not_paired(every_pair):
    def paired(words_between):
        text = "Ilsa " + "rain " * words_between + "Kelvar"
        return bool(every_pair.predict_json(with_entities(text, "Ilsa", "Kelvar"))["relations"])

    assert paired(255) and not paired(256)


@pytest.mark.parametrize("pieces", [WINDOW - 1, WINDOW, WINDOW + 1, 2 * WINDOW + 1, 3000])
def test_lengths_around_the_window_with_no_full_stop(every_pair, pieces):
    text = "rain " * (pieces - 2) + "Ilsa Kelvar"
    output = every_pair.predict_json(with_entities(text, "Ilsa", "Kelvar"))
    assert mention_spans(output)[-1] == (len(text) - 6, len(text)) and output["relations"]
    spans = mention_spans(every_pair.predict(text))
    assert len(spans) == len(set(spans))


def test_slices_change_no_result(relation_predictor, monkeypatch):
    model = relation_predictor._model
    names = [f"n{number}x" for number in range(300)]
    document = relation_predictor.parse(with_entities(" ".join(names), *names))
    monkeypatch.setattr(model, "max_distance", 300)

    @torch.no_grad()
    def logits(size):
        monkeypatch.setattr(model, "pairs_per_slice", size)
        slices = [
            model._classify(*part)[0]
            for part in model._slices(document, *model.encoder.encode([document]), prune=True)
        ]
        assert max(map(len, slices)) == size
        return torch.cat(slices)

    assert len(logits(89_700)) == 89_700
    torch.testing.assert_close(logits(777), logits(89_700))


def test_memory_does_not_grow_with_calls(relation_predictor):
    tracemalloc.start()
    try:
        used = []
        for calls in (50, 450):
            for _ in range(calls):
                relation_predictor.predict("Ilsa founded Kelvar.")
            gc.collect()
            used.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert used[1] - used[0] < 100_000  # One output that was kept for each call would be 1 MB.


@pytest.mark.parametrize("text", ["", " \n\t", ".", "Ilsa", "Hi there"])
def test_very_short_texts(relation_predictor, text):
    output = relation_predictor.predict(text)
    assert list(output) == ["text", "sentences", "entities", "relations"]
    assert output["relations"] == []
    assert len(mention_spans(output)) == len(output["entities"])


def test_fewer_than_two_entities(every_pair):
    records = [
        with_entities("It rained."),
        with_entities("Ilsa slept.", "Ilsa"),
        with_entities("Ilsa knew Ilsa was late.", "Ilsa"),
    ]
    outputs = every_pair.predict_batch_json(records) + list(map(every_pair.predict_json, records))
    assert [output["relations"] for output in outputs] == [[]] * 6


@pytest.mark.parametrize(
    ("text", "name", "span"),
    [
        *(
            (f"Ilsa {c} met Tobin. She waved.", "Tobin", (11, 16))
            for c in "\u200b\ufeff\xad\ufffd\0"
        ),
        ("\u0130lsa met Tobin.", "Tobin", (9, 14)),
        ("Rene\u0301e Voss sang. She bowed.", "Rene\u0301e Voss", (0, 11)),
        ("Ilsa typed [SEP] and [PAD] at Kelvar. She left.", "Kelvar", (30, 36)),
    ],
)
def test_odd_characters_shift_no_mention(every_pair, text, name, span):
    output = every_pair.predict_json(with_entities(text, name, text[-3:-1]))
    assert mention_spans(output)[0] == span and output["relations"]
    assert all(start < end for start, end in mention_spans(every_pair.predict(text)))


def test_each_triple_appears_once(every_pair):
    text = "Ilsa founded Kelvar. Ilsa founded Kelvar."
    output = every_pair.predict_json(with_entities(text, "Ilsa", "Kelvar"))
    labels = ["P19", "P108", "P112", "P159"]
    assert len(output["relations"]) == 8
    assert set(triples(output)) == {(h, r, 1 - h) for h in (0, 1) for r in labels}


def test_a_final_newline_changes_no_triple(every_pair):
    assert triples(every_pair.predict(KELVAR + "\n")) == triples(every_pair.predict(KELVAR)) != {}


def test_raising_the_threshold_only_removes_triples(relation_predictor):
    low, middle, high = (
        triples(at_threshold(relation_predictor, t).predict(KELVAR)).items() for t in (0, 0.5, 1)
    )
    assert low > middle > high


def test_batches(every_pair):
    records = [
        {"text": t} for t in ["Ilsa left. She ran.", "", "Rain fell. " * 445 + KELVAR, "Tobin"]
    ]
    records[2] = with_entities(records[2]["text"], "Kelvar", "Brenna")
    records.append({"text": KELVAR})
    forward = every_pair.predict_batch_json(records)
    backward = every_pair.predict_batch_json(records[::-1])[::-1]
    for record, first, second in zip(records, forward, backward, strict=True):
        assert all(end <= len(record["text"]) for _, end in mention_spans(first))
        assert_same_output(first, every_pair.predict_json(record))
        assert_same_output(second, first)
    assert every_pair.predict_batch_json([]) == []
    with pytest.raises(InputError, match=r"record 2 of the batch \(index 1\): text: should be"):
        every_pair.predict_batch_json([{"text": "a"}, {"text": 42}])


def test_threads_share_a_predictor(relation_predictor):
    texts = [KELVAR[: 10 + 9 * number] + " Rain fell." * number * 3 for number in range(8)]
    serial = [relation_predictor.predict(text) for text in texts]
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(
            lambda text: [relation_predictor.predict(text) for _ in range(50)], texts
        )
    for outputs, expected in zip(results, serial, strict=True):
        for output in outputs:
            assert_same_output(output, expected)


def predict_in_worker(archive):
    return Predictor.from_path(archive).predict(KELVAR)


def test_a_spawned_worker_agrees(relation_archive, relation_predictor):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        output = pool.submit(predict_in_worker, relation_archive).result()
    assert_same_output(output, relation_predictor.predict(KELVAR))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_agrees(relation_archive, relation_predictor):
    on_gpu = Predictor.from_path(relation_archive, cuda_device=0)
    for text in ["Ilsa founded Kelvar. She runs it.", "", KELVAR * 5]:
        output = json.loads(json.dumps(on_gpu.predict(text)))
        assert_same_output(output, relation_predictor.predict(text), tolerance=1e-3)
