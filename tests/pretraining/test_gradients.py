from random import Random

import pytest
import torch
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import distributed, multiprocessing
from torch.nn.parallel import DistributedDataParallel

from erica_plugins.formats.documents import parse_document
from erica_plugins.parallel.distributed import run_worker
from tests.helpers import docred_fixture

DOCUMENTS = [parse_document(record) for record in docred_fixture()]


def build(chunk_size=None, dropout=0.0, **settings):
    torch.manual_seed(0)
    objectives = ["entity_discrimination", "relation_discrimination"]
    config = {
        "type": "pretraining",
        "encoder": {"model_name": "fixtures/encoder", "dropout": dropout, "attention_dropout": 0},
        "objectives": [*objectives, {"type": "masked_language", "head_warmup_steps": 0}],
        "chunk_size": chunk_size,
    }
    return Model.from_params(Params(config | settings), vocab=Vocabulary.empty())


def gradients(model, documents):
    model(documents)["loss"].backward()
    return [parameter.grad for parameter in model.parameters()]


def assert_same(actual, expected):
    assert max(gradient.abs().max() for gradient in expected) > 0.1
    torch.testing.assert_close(actual, expected, atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize("chunk_size", [1, 3])
def test_a_cached_batch_gives_the_plain_gradients(chunk_size):
    assert_same(gradients(build(chunk_size), DOCUMENTS), gradients(build(), DOCUMENTS))


def test_the_second_encoding_repeats_the_dropout():
    assert_same(gradients(build(4, 0.3), DOCUMENTS), gradients(build(None, 0.3), DOCUMENTS))


def test_a_cached_batch_keeps_little_for_the_backward_pass():
    def kept(chunk_size):
        sizes = []
        with torch.autograd.graph.saved_tensors_hooks(lambda t: sizes.append(t.numel()), id):
            build(chunk_size)(DOCUMENTS)
        return sum(sizes)

    assert kept(2) < kept(None) / 20


def worker(rank, folder):
    distributed.init_process_group("gloo", f"file://{folder}/store", rank=rank, world_size=2)
    results = []
    # The second process holds part of a positive, and then nothing for ED or RD.
    for cut in (1, 3):
        model = DistributedDataParallel(build(chunk_size=2))
        results.append(gradients(model, DOCUMENTS[cut:] if rank else DOCUMENTS[:cut]))
    torch.save(results, folder / f"{rank}.th")


def test_two_processes_give_the_gradients_of_one(tmp_path):
    multiprocessing.start_processes(run_worker, (worker, tmp_path), nprocs=2, start_method="fork")
    expected = gradients(build(), DOCUMENTS)
    for rank in range(2):
        for actual in torch.load(tmp_path / f"{rank}.th"):
            assert_same(actual, expected)


@pytest.mark.parametrize(
    "documents",
    [
        DOCUMENTS[2:3],
        DOCUMENTS[3:],
        [parse_document({"text": "", "entities": [], "relations": []})],
    ],
    ids=["one triple", "one entity", "no text"],
)
def test_a_batch_with_no_positive_pair_is_finite(documents):
    model = build(chunk_size=2)
    assert all(gradient.isfinite().all() for gradient in gradients(model, documents))
    assert model.get_metrics()["rd_loss"] == 0


def test_entity_masking_hides_mentions_only():
    model = build(entity_mask_rate=1.0)
    ids = [piece for word in model._reading(DOCUMENTS[2], Random(0)).pieces for piece in word]
    assert model.encoder.tokenizer.convert_ids_to_tokens(ids[:5]) == [
        "[MASK]",
        "[MASK]",
        "left",
        "[MASK]",
        ".",
    ]
