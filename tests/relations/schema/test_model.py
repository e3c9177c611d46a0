"""The heads for named labels, trained on the tiny encoder."""

import csv
import json
from functools import partial

import networkx
import pytest
import rdflib
import spacy
import torch
from allennlp.commands.train import train_model_from_file
from allennlp.models import load_archive

import erica_plugins
from erica_plugins.encoding.windowed import WindowedEncoder
from erica_plugins.errors import InputError
from recipes.schema.lend import lend_named_heads
from tests.helpers import docred_fixture, with_entities, write_lines

TEXT = "Ilsa Voss founded Kelvar . Kelvar is based in Orvale . Voss was born in Brenna ."
GIVEN = with_entities(TEXT, "Voss", "Kelvar", "Orvale", "Brenna")


def start_from(archive):
    return {"vocabulary": {"type": "from_files", "directory": str(archive)}}


@pytest.fixture(scope="module")
def archive(tmp_path_factory, relation_archive):
    folder = tmp_path_factory.mktemp("schema")
    overrides = start_from(relation_archive) | {"model.pretrained_file": str(relation_archive)}
    train_model_from_file("fixtures/schema/experiment.jsonnet", folder, overrides)
    return folder / "model.tar.gz"


@pytest.fixture
def load(archive):
    return partial(erica_plugins.load, archive, None)


@pytest.fixture
def schema_file(tmp_path):
    def write(**schema):
        (path := tmp_path / "schema.json").write_text(json.dumps(schema))
        return path

    return write


def facts(document):
    names = [entity.name for entity in document.entities]
    return {(names[r.head], r.relation, names[r.tail]): r.score for r in document.relations}


def test_the_known_labels_are_as_they_were(load, relation_archive):
    before = erica_plugins.load(relation_archive, None)(TEXT)
    assert before.relations and load()(TEXT) == before


def test_a_schema_keeps_some_known_relations_with_their_own_scores(load, relation_archive):
    scores = facts(load()(TEXT))
    born = scores["Ilsa Voss", "P19", "Brenna"]
    old_model = erica_plugins.load(relation_archive, None, schema={"relations": ["Place of birth"]})
    assert facts(old_model(TEXT)) == {("Ilsa Voss", "Place of birth", "Brenna"): born}
    assert facts(load(schema={"relations": ["P19", "based in"]})(TEXT)) == {
        ("Ilsa Voss", "P19", "Brenna"): born,
        ("Kelvar", "based in", "Orvale"): pytest.approx(0.75, abs=0.25),
    }


def test_lent_heads_read_the_partner_and_so_give_the_same(archive, partnered_archive, tmp_path):
    lend_named_heads(archive, partnered_archive, lent := tmp_path / "lent.tar.gz")
    schema = {"relations": ["based in"]}
    small, base = (erica_plugins.load(one, None, schema=schema) for one in (archive, lent))
    assert facts(small(GIVEN)) and facts(base(GIVEN)) == pytest.approx(facts(small(GIVEN)))
    known = (erica_plugins.load(one, None)(TEXT) for one in (lent, partnered_archive))
    assert next(known) == next(known)
    with pytest.raises(InputError, match="its partner is not the encoder of"):
        lend_named_heads(archive, archive, lent)


def test_a_model_with_no_such_heads_refuses_a_new_label(relation_archive):
    with pytest.raises(InputError, match=r"relations: .* 'supplies', and has no heads"):
        erica_plugins.load(relation_archive, None, schema={"relations": ["supplies"]})


def test_named_types_and_direction(load):
    schema = {"entities": ["person", "firm", "town"], "relations": ["founded", "founder"]}
    document = load(schema=schema)(TEXT)
    assert [(e.name, e.type, len(e.mentions)) for e in document.entities] == [
        ("Ilsa Voss", "person", 2),
        ("Kelvar", "firm", 2),
        ("Orvale", "town", 1),
        ("Brenna", "town", 1),
    ]
    assert set(facts(document)) == {
        ("Ilsa Voss", "founded", "Kelvar"),
        ("Kelvar", "founder", "Ilsa Voss"),
    }
    assert {r.evidence for r in document.relations} == {(0,)}


def test_known_and_named_types_mix(load):
    document = load(schema={"entities": ["per", "town"], "relations": ["P19"]})(TEXT)
    assert [e.type for e in document.entities] == ["per", "town", "town"]
    assert set(facts(document)) == {("Ilsa Voss", "P19", "Brenna")}


@pytest.mark.parametrize("text", [TEXT, "", " ", "Kelvar"])
def test_an_empty_list_means_none(load, text):
    assert load(schema={"entities": ["town"], "relations": []})(text).relations == ()
    nothing = load(schema={"entities": [], "relations": ["founded"]})(text)
    assert (nothing.entities, nothing.relations) == ((), ())


def test_with_entities_given_and_no_threshold_each_pair_has_each_relation(load):
    far = with_entities(TEXT + " It rained ." * 200 + " Dunmere .", "Voss", "Kelvar", "Dunmere")
    document = load(schema={"relations": ["P19", "employs"]}, threshold=0)(far)
    assert len(document.relations) == len(facts(document)) == 3 * 2 * 2
    assert all(r.evidence and 0 <= r.score <= 1 for r in document.relations)


def test_head_and_tail_restrict_types_and_given_entities_get_one(load):
    relation = {"name": "born in", "head": ["Person"], "tail": ["town"]}
    schema = {"entities": ["person", "firm", "town"], "relations": [relation]}
    found = facts(load(schema=schema, threshold=0)(GIVEN))
    assert set(found) == {("Voss", "born in", "Orvale"), ("Voss", "born in", "Brenna")}


def test_examples_draw_a_label_towards_them(load):
    def best_pair(head, tail):
        label = {"name": "rained", "examples": [{"text": TEXT, "head": head, "tail": tail}] * 3}
        found = facts(load(schema={"relations": [label]}, threshold=0)(GIVEN))
        return found["Voss", "rained", "Brenna"] / found["Kelvar", "rained", "Orvale"]

    assert best_pair("Voss", "Brenna") > 10 * best_pair("Kelvar", "Orvale")


def test_labels_are_encoded_once_and_a_document_takes_one_pass(load, monkeypatch):
    extractor = load(schema={"entities": ["person", "town"], "relations": ["born in", "P19"]})
    extractor(TEXT)
    calls, forward = [], WindowedEncoder.forward
    monkeypatch.setattr(WindowedEncoder, "forward", lambda *a: calls.append(a[1]) or forward(*a))
    extractor("Mara Dell left Brenna .")
    assert list(map(len, calls)) == [1]


def test_predict_evaluate_extract_and_spacy_agree(archive, allennlp, schema_file, tmp_path):
    schema = schema_file(relations=["works for", "P159"])
    records = write_lines(tmp_path / "in.jsonl", [{"text": TEXT}])
    predicted = json.loads(allennlp("predict", archive, records, "--schema", schema))
    extracted = allennlp("extract", records, "--model", archive, "--no-coref", "--schema", schema)
    wanted = {"works for", "P159"}
    for output in (predicted, json.loads(extracted)):
        assert {r["relation"] for r in output["relations"]} == wanted
    nlp = spacy.blank("en")
    config = {"model": str(archive), "coref_model": None, "schema": json.loads(schema.read_text())}
    nlp.add_pipe("erica", config=config)
    assert {relation.relation for relation in nlp(TEXT)._.relations} == wanted

    gold = json.dumps(docred_fixture()).replace('"P108"', '"works for"')
    (tmp_path / "gold.json").write_text(gold)
    metrics = json.loads(allennlp("evaluate", archive, tmp_path / "gold.json", "--schema", schema))
    assert metrics["recall"] == 1 and metrics["precision"] > 0.5


def test_a_bad_schema_ends_a_command_with_its_key(archive, allennlp, schema_file, tmp_path):
    schema = schema_file(relations=[{"name": "treats", "head": ["drug"]}])
    records = write_lines(tmp_path / "in.jsonl", [{"text": TEXT}])
    for command in (["extract", records, "--model", archive], ["predict", archive, records]):
        with pytest.raises(SystemExit, match=r"schema.json: relations\[0\].head: 'drug'"):
            allennlp(*command, "--schema", schema)


def test_the_schema_is_no_document_and_is_not_overwritten(archive, allennlp, schema_file, tmp_path):
    schema = schema_file(relations=["born in"])
    (tmp_path / "note.txt").write_text(TEXT)
    options = ["--model", archive, "--no-coref", "--schema", schema]
    assert json.loads(allennlp("extract", tmp_path, *options))["text"] == TEXT
    with pytest.raises(SystemExit, match="would be overwritten"):
        allennlp("extract", tmp_path / "note.txt", *options, "--output-file", schema)


@pytest.mark.parametrize("merge", [[], ["--merge"]])
def test_labels_stay_text_in_every_export(archive, allennlp, schema_file, tmp_path, merge):
    label = "=a\"b', `c` </script><i> ;{{x}}"
    schema = schema_file(entities=[label], relations=[label])
    records = write_lines(tmp_path / "in.jsonl", [GIVEN])
    options = ["--model", archive, "--no-coref", "--schema", schema, "--threshold", 0, *merge]

    def written(name, *more):
        allennlp("extract", records, *options, "--output-file", tmp_path / name, *more)
        return tmp_path / name

    graph = networkx.read_graphml(written("out.graphml"))
    assert {edge["relation"] for *_, edge in graph.edges(data=True)} == {label}
    assert rdflib.Literal(label) in set(rdflib.Graph().parse(written("out.ttl")).objects())
    with written("out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["relation"] for row in csv.DictReader(file)} == {"'" + label}
    assert "</script><i>" not in written("out.html").read_text()
    stored = erica_plugins.open_graph(written("out.duckdb"))
    assert {fact.relation for fact in stored.facts()} == {label}
    for table in written("neo4j", "--format", "neo4j").glob("*.csv"):
        with table.open(encoding="utf-8-sig", newline="") as file:
            assert len({len(row) for row in csv.reader(file)}) == 1


def own_labels(tmp_path, archive, **changes):
    text = json.dumps(docred_fixture()).replace("P159", "sits_in").replace('"ORG"', '"FIRM"')
    records = json.loads(text)
    for record in records:
        record["labels"] = [fact for fact in record["labels"] if fact["r"] == "sits_in"]
    data = str(write_lines(tmp_path / "own.jsonl", records))
    tiny = load_archive(archive).config["model"].as_dict()
    del tiny["pretrained_file"]
    tiny["encoder"]["pretrained_file"] = str(archive)
    overrides = {"vocabulary.archive": str(archive)} | {
        "model": tiny | changes,
        "trainer.num_epochs": 8,
    }
    overrides |= {"train_data_path": data, "validation_data_path": data}
    return train_model_from_file("training_configs/own_labels.jsonnet", tmp_path / "own", overrides)


def test_own_labels_add_to_the_known_ones(tmp_path, archive, load):
    own_labels(tmp_path, archive, keep_known=True)
    found = facts(erica_plugins.load(tmp_path / "own/model.tar.gz", None)(TEXT))
    assert found.pop(("Kelvar", "sits_in", "Orvale")) > 0.5
    assert found == pytest.approx(facts(load()(TEXT)), abs=1e-3)


def test_evaluate_counts_wrong_triples_of_the_known_relations_that_a_schema_names(
    tmp_path, archive, allennlp, schema_file
):
    model = own_labels(tmp_path, archive, keep_known=True)
    command = "evaluate", tmp_path / "own/model.tar.gz", tmp_path / "own.jsonl"
    assert "P19" in model.relation_names()
    plain = json.loads(allennlp(*command))
    asked = json.loads(allennlp(*command, "--schema", schema_file(relations=["P19", "sits_in"])))
    assert asked["recall"] == plain["recall"] and asked["precision"] < plain["precision"]


def test_own_labels_alone_can_still_be_asked_for_the_known(tmp_path, archive):
    own_labels(tmp_path, archive)
    load = partial(erica_plugins.load, tmp_path / "own/model.tar.gz", None)
    assert set(facts(load()(TEXT))) == {("Kelvar", "sits_in", "Orvale")}
    assert {r for _, r, _ in facts(load(schema={"relations": ["P19", "sits_in"]})(TEXT))} == {
        "P19",
        "sits_in",
    }


def test_an_encoder_that_trains_gives_up_the_known_labels(tmp_path, archive):
    model = own_labels(tmp_path, archive, train_encoder=True, keep_known=True)
    before = load_archive(archive).model.encoder.state_dict()
    assert not all(torch.equal(before[k], v) for k, v in model.encoder.state_dict().items())
    found = facts(erica_plugins.load(tmp_path / "own/model.tar.gz", None)(TEXT))
    assert set(found) == {("Kelvar", "sits_in", "Orvale")}


def test_own_labels_can_start_from_a_model_of_other_own_labels(tmp_path, archive):
    own_labels(tmp_path, archive)
    overrides = {"vocabulary.archive": str(archive), "trainer.num_epochs": 1}
    overrides["model"] = load_archive(tmp_path / "own").config["model"].as_dict()
    overrides["model"]["encoder"]["pretrained_file"] = str(tmp_path / "own/model.tar.gz")
    model = train_model_from_file("training_configs/own_labels.jsonnet", tmp_path / "2", overrides)
    assert set(model.relation_names()) == {"operates", "built_by", "based_in", "calls_at"}


def test_own_labels_refuse_another_encoder_under_the_adapters(tmp_path, archive, roberta_folder):
    overrides = {"vocabulary.archive": str(archive)} | {
        "model.encoder.model_name": str(roberta_folder),
        "model.encoder.pretrained_file": str(archive),
    }
    with pytest.raises(InputError, match=r"is not the encoder that .* pretrained_file"):
        train_model_from_file("training_configs/own_labels.jsonnet", tmp_path, overrides)


def test_a_released_config_goes_on_from_an_archive_that_has_the_heads(tmp_path, archive):
    overrides = start_from(archive) | {"model.pretrained_file": str(archive)}
    overrides |= {"trainer.num_epochs": 1, "data_loader.batches_per_epoch": 1}
    train_model_from_file("fixtures/docred/experiment.jsonnet", tmp_path, overrides)
    assert facts(erica_plugins.load(tmp_path / "model.tar.gz", None)(TEXT))
