"""The bundled heads for named labels. Gates are a little under our figures."""

import json
from functools import partial

import pytest
import schema as benchmark
from allennlp.commands.train import train_model_from_file

import erica_plugins

load = partial(erica_plugins.load, coref_model=None)


def facts(document):
    names = [entity.name for entity in document.entities]
    return {(names[r.head], r.relation, names[r.tail]): r.score for r in document.relations}


def figures(work, data, limit=None):
    rows = work(benchmark.Run(data.parent, load, limit))
    return (float(figure.partition("%")[0]) for _, figure in rows)


@pytest.mark.parametrize("text", ["Dalmark owns Kelvar.", "Kelvar is owned by Dalmark."])
def test_direction_follows_the_wording(text):
    found = facts(load(schema={"relations": ["owns", "owned by", "belongs to"]})(text))
    assert set(found) == {
        ("Dalmark", "owns", "Kelvar"),
        ("Kelvar", "owned by", "Dalmark"),
        ("Kelvar", "belongs to", "Dalmark"),
    }


def test_it_finds_things_in_lower_case():
    treats = {"name": "treats", "head": ["drug"], "tail": ["disease"]}
    extract = load(schema={"entities": ["drug", "disease", "material"], "relations": [treats]})
    document = extract("Doctors give metformin for diabetes. The tablets come in aluminium.")
    assert {(e.name, e.type) for e in document.entities} >= {
        ("metformin", "drug"),
        ("diabetes", "disease"),
        ("aluminium", "material"),
    }
    assert set(facts(document)) == {("metformin", "treats", "diabetes")}


def test_a_named_relation_is_read_through_a_pronoun():
    extract = erica_plugins.load(schema={"relations": ["works for"]})
    document = extract("Ilsa Voss grew up in Oslo. It rained a lot. She works for Kelvar.")
    assert set(facts(document)) == {("Ilsa Voss", "works for", "Kelvar")}
    assert document.relations[0].evidence == (2,)


def test_unseen_relations(real_data):
    described, with_examples = figures(benchmark.fewrel, real_data("fewrel"), 400)
    assert described >= 82 and with_examples >= 91


def test_news_and_five_fields(real_data):
    assert next(figures(benchmark.conll04, real_data("conll04"))) >= 43
    assert list(figures(benchmark.crossner, real_data("crossner"), 60))[-1] >= 47


def test_own_labels_are_not_sure_of_wrong_triples_in_a_long_text(tmp_path):
    train_model_from_file(
        "training_configs/own_labels.jsonnet", tmp_path, {"trainer.num_epochs": 4}
    )
    assert (
        json.loads((tmp_path / "metrics.json").read_text())["best_validation_end_to_end_f1"] > 0.9
    )
    extract = load(tmp_path / "model.tar.gz")
    apart = extract.files("examples/tutorial/dev")
    stated = {fact for document in apart for fact in facts(document)}
    together = facts(extract(" ".join(document.text for document in apart)))
    assert len(stated & together.keys()) >= 0.9 * len(stated)
    assert all(score < 0.8 for fact, score in together.items() if fact not in stated)
