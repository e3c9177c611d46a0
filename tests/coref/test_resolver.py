import json
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
import spacy
import torch
from allennlp.models.archival import load_archive
from allennlp.predictors import Predictor

from erica_plugins.errors import InputError
from erica_plugins.formats.coref_files import read_listings
from erica_plugins.formats.coref_json import from_coref_json
from erica_plugins.text.segmentation import from_text
from tests.helpers import write_lines

KEY = "fixtures/coref/train.conll"
TEXT = "Ilsa Voss founded Kelvar. She left it."
KEYS = {"text", "sentences", "entities", "resolved", "document", "clusters"}


def test_it_fits_its_fixture_and_loads_the_same(coref_run, predictor, allennlp, archive):
    documents = [listing.document for listing in read_listings(KEY)]
    assert coref_run[0].annotate(documents) == predictor._model.annotate(documents)
    assert json.loads(allennlp("evaluate", archive, KEY))["conll_f1"] > 0.85


def test_the_output(predictor):
    output = predictor.predict_json({"id": 7, "text": TEXT})
    assert output.keys() == KEYS | {"id"}
    assert output["clusters"] == [[[0, 1], [5, 5]], [[3, 3], [7, 7]]]
    assert all(0.5 < m["score"] < 1 for m in output["entities"][0]["mentions"])
    entity = deepcopy(output["entities"][1])
    assert len({mention.pop("score") for mention in entity["mentions"]}) == 1
    assert entity == {
        "name": "Kelvar",
        "type": None,
        "mentions": [
            {"start": 18, "end": 24, "text": "Kelvar"},
            {"start": 35, "end": 37, "text": "it"},
        ],
    }
    assert output["resolved"] == "Ilsa Voss founded Kelvar. Ilsa Voss left Kelvar."
    assert predictor.predict_json(output) == output


def test_code_written_for_allennlps_predictor(archive):
    predictor = Predictor.from_path(archive, predictor_name="coreference_resolution")
    output = predictor.predict(document=TEXT)
    assert predictor.predict_tokenized(output["document"])["clusters"] == output["clusters"]
    assert predictor.coref_resolved(TEXT) == output["resolved"]
    assert (
        predictor.replace_corefs(spacy.blank("en")(TEXT), output["clusters"]) == output["resolved"]
    )


def test_the_scheme_decides_on_singletons(predictor, archive):
    text = "Mara Dell was born in Dunmere. She met Tobin, and he left Orvale."

    def smallest(predictor, **settings):
        return min(map(len, predictor.predict_json({"text": text, **settings})["clusters"]))

    assert smallest(predictor, scheme="LitBank") == 1 < smallest(predictor)
    assert smallest(Predictor.from_path(archive, scheme="litbank")) == 1
    assert smallest(Predictor.from_path(archive, scheme="litbank", singletons=False)) == 2
    with pytest.raises(InputError, match="scheme: is 'ace', and this model knows litbank, onto"):
        smallest(predictor, scheme="ace")
    with pytest.raises(InputError, match="genre: is 'opera', and this model knows nw"):
        smallest(predictor, genre="opera")


@pytest.mark.parametrize("text", ["", " \n\t", ".", "Ilsa", "\u200b"])
def test_very_short_text(predictor, text):
    output = predictor.predict(text)
    assert (output.keys(), output["clusters"], output["resolved"]) == (KEYS, [], text)


def test_blank_tokens_keep_their_index_and_a_finite_loss(archive):
    predictor = Predictor.from_path(archive)
    words = ["Ilsa", "", "\u200b", "left", "she"]
    assert predictor.predict_tokenized(words)["document"] == words
    documents = [
        from_coref_json({"sentences": sentences, "clusters": clusters})
        for sentences, clusters in [([words], [[[0, 0], [4, 4]]]), ([[""]], []), ([], [])]
    ]
    model = predictor._model.train()
    loss = model(documents)["loss"]
    loss.backward()
    assert loss > 0 and all(p.grad.isfinite().all() for p in model.parameters() if p.requires_grad)


def test_batches_and_threads_change_nothing(predictor):
    records = [{"text": text} for text in [TEXT, "", "Tobin left. " * 300, "Tobin"]]
    alone = [predictor.predict_json(record) for record in records]
    assert predictor.predict_batch_json(records[::-1]) == alone[::-1]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(predictor.predict_json, records * 4)) == alone * 4
    assert predictor.predict_batch_json([]) == []
    with pytest.raises(InputError, match=r"record 2 of the batch .*document: should be"):
        predictor.predict_batch_json([records[0], {"document": None}])


def test_clusters_carry_across_windows_in_bounded_memory(archive):
    model = load_archive(archive, overrides={"model.window": 20, "model.carried_mentions": 6}).model
    document = from_text(f"{TEXT} " * 40)
    windows = list(model.eval().links(document))
    assert len(windows) > 10 and {links.first for links in windows[2:]} == {6}
    names = [e for e in model.annotate([document])[0].entities if e.name == "Ilsa Voss"]
    assert len(names) == 1 and len(names[0].mentions) >= 40


def test_a_text_with_no_full_stop(predictor):
    assert len(predictor.predict("Ilsa met her tutor " * 750)["document"]) == 3000


def test_the_distribution_over_antecedents_has_gradients(archive):
    model = load_archive(archive).model.eval()
    (links,) = model.links(from_text(TEXT))
    probabilities = links.log_probabilities().exp()
    torch.testing.assert_close(probabilities.sum(1), torch.ones(len(probabilities)))
    is_later = links.antecedents >= torch.arange(len(probabilities))[:, None]
    assert is_later.any() and not probabilities[:, 1:][is_later].any()
    links.log_probabilities()[:, 0].sum().backward()
    assert model.antecedent_scorer.gate._gate.weight.grad.abs().sum() > 0


def test_speakers_keep_two_first_persons_apart(predictor):
    sentences = [["I", "sell", "maps", "."], ["I", "buy", "them", "."], ["I", "left", "."]]
    record = {"sentences": sentences, "speakers": ["Ilsa", "Tobin", "Ilsa"]}
    (cluster,) = (c for c in predictor.predict_json(record)["clusters"] if [0, 0] in c)
    assert [8, 8] in cluster and [4, 4] not in cluster


@pytest.mark.parametrize("name", ["coreference", "coreference_conll"])
def test_predict_then_score_agrees_with_evaluate(allennlp, archive, tmp_path, name):
    allennlp("predict", archive, KEY, "--predictor", name, "--output-file", tmp_path / "out")
    scored = json.loads(allennlp("score", "coref", KEY, tmp_path / "out"))
    evaluated = json.loads(allennlp("evaluate", archive, KEY))
    assert scored["conll_f1"] == pytest.approx(evaluated["conll_f1"])


def test_evaluate_on_gap(allennlp, archive):
    metrics = json.loads(allennlp("evaluate", archive, "fixtures/coref/gap.tsv"))
    assert metrics["gap_feminine_f1"] == 1 and "conll_f1" not in metrics


def test_a_bad_record_is_named(allennlp, archive, tmp_path):
    path = write_lines(tmp_path / "in.jsonl", [{"text": TEXT}, {"text": TEXT, "scheme": "x"}])
    with pytest.raises(SystemExit, match=r"in\.jsonl: line 2: scheme: is 'x'"):
        allennlp("predict", archive, path)
