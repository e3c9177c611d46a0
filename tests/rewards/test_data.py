import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from erica_plugins.errors import InputError
from erica_plugins.knowledge.vectors.embeddings import Embeddings
from erica_plugins.rewards.examples import read_examples
from erica_plugins.rewards.sets import RewardSettings, build_reward_sets
from erica_plugins.rewards.texts import read_summaries
from tests.components import FirstWords
from tests.helpers import write_lines

WORLD = Path("fixtures/rewards")
BIGGRAPH = (
    "3\t1\t2\n"
    "<http://www.wikidata.org/entity/Q2>\t0.5\t-1\n"
    '"Oslo"@en\t9\t9\n'
    "<http://www.wikidata.org/prop/direct/P19>\t9\t9\n"
    "<http://www.wikidata.org/entity/Q999>\t2\t3\n"
)


@pytest.fixture
def kb(allennlp, tmp_path):
    tables = [f"--{name}={WORLD}/{name}.tsv" for name in ("triples", "entities", "relations")]
    allennlp("build-kb", *tables, "--output", tmp_path / "kb.duckdb")
    return tmp_path / "kb.duckdb"


def build(kb, output, texts=WORLD / "texts.jsonl", **options):
    build_reward_sets([texts], kb, output, FirstWords(), RewardSettings(dev_share=0.3), **options)
    files = {f"{p.parent.name}/{p.stem}": p for p in output.glob("*/*.jsonl")}
    return {name: list(read_examples(path)) for name, path in files.items()}


def test_the_sets(kb, tmp_path):
    sets = build(kb, tmp_path / "sets")
    true = {tuple(line.split()) for line in (WORLD / "triples.tsv").read_text().splitlines()}
    for example in sets["kg/train"] + sets["kg/dev"]:
        assert example.label == (example.ids() in true)
    assert {e.relation for e in sets["kg/train"]} >= {"place of birth", "born in"}
    assert all(e.subject_id and e.object_id for e in sets["joint/train"])
    text = sets["text/train"] + sets["text/dev"]
    assert {e.label for e in text if e.subject in ("He", "She")} == {False}
    for examples in sets.values():
        assert 2 * sum(e.label for e in examples) == len(examples)
    train, dev = (
        {e.pair() for name in sets if name.endswith(split) for e in sets[name]}
        for split in ("train", "dev")
    )
    assert not train & dev
    assert build(kb, tmp_path / "again") == sets


def test_a_false_triple_takes_an_entity_of_the_same_document(kb, tmp_path):
    records = (WORLD / "texts.jsonl").read_text().splitlines()
    visits = " Aske visited Lund. Brand visited Moe. Dahl visited Roe. Eide visited Ness."
    texts = [json.loads(r)["text"] + visits.replace(" v", f"{n} v") for n, r in enumerate(records)]
    texts = [f"{text} {text.split()[1]} hired Tobin." for text in texts]
    sets = build(kb, tmp_path / "sets", write_lines(tmp_path / "t", [{"text": t} for t in texts]))
    for name in ("text/train", "context/train"):
        false = [e for e in sets[name] if not e.label]
        assert false and all(any(e.subject in t and e.object in t for t in texts) for e in false)
    assert all(e.subject_context or e.object_context for e in sets["context/train"])


def test_a_test_pair_is_in_no_other_file(kb, tmp_path):
    (tmp_path / "true.tsv").write_text("Q13\tP112\tQ1\n")
    (tmp_path / "false.tsv").write_text("Q1\tP19\tQ10\n")
    sets = build(kb, tmp_path / "sets", test_files=[tmp_path / "true.tsv", tmp_path / "false.tsv"])
    test = sets.pop("kg/test")
    assert [(e.subject, e.label) for e in test] == [("Kelvar", True), ("Ilsa Voss", False)]
    assert not {e.pair() for e in test} & {e.pair() for each in sets.values() for e in each}


def test_too_little_text_is_an_error_and_writes_nothing(kb, tmp_path):
    texts = write_lines(tmp_path / "texts.jsonl", [{"text": "It rained."}])
    with pytest.raises(InputError, match="text/train would be empty"):
        build(kb, tmp_path / "sets", texts)
    assert not (tmp_path / "sets").exists()


def test_a_summary_is_prose_that_ends_with_a_sentence(tmp_path):
    (tmp_path / "Ilsa.txt").write_text(
        "{{box}}'''Ilsa''' left [[Oslo|town]]. She ran far. It rained."
    )
    [(_, document)] = read_summaries([tmp_path], words=5)
    assert (document.title, document.text) == ("Ilsa", "Ilsa left town. She ran far.")


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"subject": "a", "relation": "b", "object": "c"}, "line 1: label: is missing"),
        ({"subject": "a", "relation": "b", "object": "c", "label": 2}, "line 1: label"),
        ({"subject": "a", "object": "c", "label": 1}, "line 1: relation"),
    ],
)
def test_a_bad_example_is_named(tmp_path, record, message):
    with pytest.raises(InputError, match=message):
        list(read_examples(write_lines(tmp_path / "bad.jsonl", [record])))


def test_biggraph_vectors_are_imported(allennlp, kb, tmp_path):
    source = tmp_path / "vectors.tsv.gz"
    source.write_bytes(gzip.compress(BIGGRAPH.replace("\n", "\r\n").encode("utf-8-sig")))
    allennlp("embed-kb", "--biggraph", source, "-o", tmp_path / "all")
    allennlp("embed-kb", "--biggraph", source, "--kb", kb, "-o", tmp_path / "ours")
    ids = ["Q999", "Q1", "Q2"]
    assert Embeddings(tmp_path / "all").lookup(ids).tolist() == [[2, 3], [0, 0], [0.5, -1]]
    assert Embeddings(tmp_path / "ours").lookup(ids).tolist() == [[0, 0], [0, 0], [0.5, -1]]


@pytest.mark.parametrize("numbers", ["1", "1\tx", "1\tnan"])
def test_a_bad_biggraph_row_is_named(allennlp, tmp_path, numbers):
    (tmp_path / "bad.tsv").write_text(f"{BIGGRAPH}<http://www.wikidata.org/entity/Q5>\t{numbers}\n")
    with pytest.raises(SystemExit, match=r"bad\.tsv: line 6"):
        allennlp("embed-kb", "--biggraph", tmp_path / "bad.tsv", "-o", tmp_path / "vectors")
    assert not (tmp_path / "vectors").exists()


def test_trained_vectors_leave_out_the_excluded_triples(allennlp, kb, tmp_path):
    held_out = {"subject": "", "relation": "", "object": "", "label": True}
    held_out |= {"subject_id": "Q13", "relation_id": "P112", "object_id": "Q1"}
    exclude = write_lines(tmp_path / "dev.jsonl", [held_out])
    allennlp("embed-kb", "--kb", kb, "--exclude", exclude, "--dimension", 6, "-o", tmp_path / "v")
    vectors = Embeddings(tmp_path / "v").lookup(["Q1", "Q13"])
    assert vectors.shape == (2, 6) and vectors.any(1).tolist() == [True, False]


def test_stored_vectors_open_and_newer_ones_are_refused(tmp_path):
    assert np.linalg.norm(Embeddings(WORLD / "vectors").lookup(["Q1"])) == pytest.approx(1, 1e-3)
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(InputError, match="format version 2"):
        Embeddings(tmp_path)


def test_a_very_long_opening_sentence_stays_whole(tmp_path):
    sentence = "Ilsa sold " + "maps and " * 1000 + "ink."
    (tmp_path / "a.txt").write_text(f"{sentence} She left. It rained.")
    [(_, document)] = read_summaries([tmp_path], words=5)
    assert document.text == sentence
