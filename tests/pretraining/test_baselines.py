import json
from math import e, log
from random import Random

import pytest
import torch
from allennlp.commands.train import train_model_from_file
from more_itertools import chunked

from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.formats.document_json import from_json
from erica_plugins.modeling.field import document_of
from erica_plugins.pretraining.sentence_contrast import ContrastivePretraining, MatchingTheBlanks
from erica_plugins.pretraining.statement_reader import SameEntitiesReader, SameRelationReader
from erica_plugins.pretraining.statements import statements_of
from tests.helpers import with_entities


@pytest.fixture(scope="module")
def encoder():
    return DocumentEncoder("fixtures/encoder", marker_pairs=2)


def test_the_loss_worked_on_paper(encoder):
    vectors = torch.tensor([[1.0, 0], [1, 0], [0, 1], [-1, 0]]).view(4, 2, 1)
    objective = ContrastivePretraining(encoder, temperature=1)
    outcome = objective.outcome(list(vectors), "aabc", Random(0))
    # Two anchors, each with its positive at cosine 1 and negatives at 0 and -1.
    assert float(outcome.loss) == pytest.approx(2 * (log(e + 1 + 1 / e) - 1))
    assert (outcome.correct, outcome.total) == (2, 2)
    assert objective.outcome(list(vectors), "abcd", Random(0)) == (0, 0, 0)


@pytest.mark.parametrize(
    ("rate", "expected"),
    [
        (0, "[S2] ilsa voss [E2] founded [S1] kelvar [E1] ."),
        (1, "[S2] [MASK] [E2] founded [S1] [MASK] [E1] ."),
    ],
)
def test_only_the_sentence_with_both_entities_is_read(encoder, rate, expected):
    record = with_entities("Ilsa Voss left. Ilsa Voss founded Kelvar.", "Kelvar", "Ilsa Voss")
    document = from_json(record | {"relations": [{"head": 0, "tail": 1, "relation": "P112"}]})
    objective = MatchingTheBlanks(encoder, blank_rate=rate)
    reading = objective.prepare(document, None, encoder.to_pieces, Random(0))
    ids = [piece for word in reading.pieces for piece in word]
    assert encoder.tokenizer.convert_ids_to_tokens(ids) == expected.split()
    assert reading.target == ("kelvar", "ilsa voss")


@pytest.mark.parametrize("reader", [SameEntitiesReader, SameRelationReader])
def test_each_sentence_comes_beside_a_different_one_of_its_kind(reader):
    documents = map(document_of, reader().read("fixtures/mtb_pretrain/corpus"))
    pairs = list(chunked((statement for d in documents for statement in statements_of(d)), 2))
    assert pairs
    for first, second in pairs:
        assert reader.kinship(first) == reader.kinship(second) and first.text() != second.text()


@pytest.mark.parametrize("name", ["mtb", "cp"])
def test_a_baseline_learns_and_exports_its_markers(name, tmp_path, allennlp):
    run = tmp_path / "run"
    model = train_model_from_file(f"fixtures/{name}_pretrain/experiment.jsonnet", run).eval()
    first, last = (json.loads((run / f"metrics_epoch_{n}.json").read_text()) for n in (0, 1))
    assert last[f"training_{name}_loss"] < first[f"training_{name}_loss"]
    allennlp("export-encoder", run / "model.tar.gz", tmp_path / "encoder")
    exported = DocumentEncoder(str(tmp_path / "encoder"), adapter_rank=2, marker_pairs=2).eval()
    words = [[marker] for pair in exported.markers for marker in pair]
    torch.testing.assert_close(exported([words])[0].pieces, model.encoder([words])[0].pieces)
