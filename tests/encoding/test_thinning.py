"""Encoders whose layers keep only some of their heads and neurons."""

import pytest
import torch
from allennlp.commands.train import train_model_from_file
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

import erica_plugins
from erica_plugins.archives.slimming import slim_archive
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.runtime.layers import merged_layers
from erica_plugins.encoding.runtime.packed import PackedLayers
from erica_plugins.encoding.thinning import with_adapters_folded
from erica_plugins.formats.documents import read_documents
from erica_plugins.modeling.warm_start import allowing_new_weights

CONFIG = "fixtures/docred/experiment.jsonnet"
DOCUMENTS = [document for _, document in read_documents("fixtures/docred/train.json")]
NEURONS = 20


def trained(**settings):
    torch.manual_seed(0)
    settings = {"adapter_rank": 2, "dropout": 0, "attention_dropout": 0} | settings
    encoder = DocumentEncoder("fixtures/encoder", **settings)
    for name, weight in encoder.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(weight, std=0.3)
    return encoder


def thinned(heads=1, neurons=NEURONS, **settings):
    (encoder := trained(**settings)).thin(DOCUMENTS, heads, neurons)
    return encoder


@torch.no_grad()
def read(encoder):
    return torch.cat([vectors.pieces for vectors in encoder.encode(DOCUMENTS)])


def distance(ours, theirs):
    return (ours - theirs).norm() / theirs.norm()


def sizes(encoder):
    return {
        (layer.heads(2), len(layer.widen.weight)) for layer in merged_layers(encoder.transformer)
    }


def test_keeping_all_changes_nothing():
    neurons = trained().transformer.config.intermediate_size
    torch.testing.assert_close(read(thinned(2, neurons)), read(trained()), atol=1e-3, rtol=0)


def test_what_is_kept_makes_up_for_the_rest():
    thin, cut = thinned(), trained()
    for name, module in cut.named_modules():
        if name.endswith("output.dense"):
            unread = ~thin.get_submodule(name).thinning.kept
            module.base_layer.weight.data[:, unread] = 0
            module.lora_A["default"].weight.data[:, unread] = 0
    whole = read(trained())
    assert 0 < distance(read(thin), whole) < distance(read(cut), whole) / 2


def test_a_neuron_that_nothing_reads_goes_first():
    encoder = trained()
    narrow = encoder.transformer.encoder.layer[0].output.dense
    narrow.base_layer.weight.data[:, 7] = narrow.lora_A["default"].weight.data[:, 7] = 0
    encoder.thin(DOCUMENTS, 2, narrow.in_features - 1)
    assert (~narrow.thinning.kept).nonzero().tolist() == [[7]]


def test_the_faster_paths_leave_out_the_rest_and_give_the_same(tmp_path):
    encoder = thinned().eval()
    expected = read(encoder)
    assert sizes(encoder) == {(1, NEURONS)}
    ids = torch.tensor([[2, 9, 14, 3]])
    packed = PackedLayers(encoder.transformer, torch.float32)
    torch.testing.assert_close(
        packed(encoder.transformer.embeddings(input_ids=ids), ids > 0),
        encoder.transformer(ids).last_hidden_state,
    )
    encoder.merge_adapters()
    torch.testing.assert_close(read(encoder), expected, atol=1e-4, rtol=0)
    encoder.export(tmp_path)
    plain = DocumentEncoder(str(tmp_path)).eval()
    torch.testing.assert_close(read(plain), expected, atol=1e-4, rtol=0)


def test_training_leaves_it_thin():
    encoder = thinned(tuned=False)
    before = read(encoder)
    optimizer = torch.optim.AdamW([p for p in encoder.parameters() if p.requires_grad], 0.01)
    for _ in range(2):
        encoder.encode(DOCUMENTS[:1])[0].pieces[:, 0].sum().backward()
        optimizer.step()
    narrow = encoder.transformer.encoder.layer[0].output.dense
    assert not torch.equal(read(encoder), before)
    assert not narrow.get_delta_weight("default")[:, ~narrow.thinning.kept].any()


@pytest.mark.parametrize("allows_new", [False, True])
def test_an_encoder_is_as_thin_as_the_weights_that_it_last_loaded(allows_new):
    thin, whole, encoder = thinned(), trained(), trained()
    thin.eval().merge_adapters()
    for source in (thin, thinned(2, 5), whole, thin):
        with allowing_new_weights(encoder, allows_new):
            encoder.load_state_dict(source.state_dict())
        torch.testing.assert_close(read(encoder), read(source), atol=1e-4, rtol=0)
        assert sizes(encoder) == sizes(source)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"heads": 3}, "heads is 3: it must be from 1 to 2"),
        ({"neurons": 0}, "neurons is 0"),
        ({"adapter_rank": 0}, "with adapters on all of them"),
        ({"adapter_layers": 1}, "with adapters on all of them"),
    ],
)
def test_what_cannot_be_thinned_is_refused(settings, message):
    with pytest.raises(ConfigurationError, match=message):
        thinned(**settings)


def test_weights_that_do_not_fit_their_mask_are_refused():
    state = thinned().state_dict()
    state[next(name for name in state if name.endswith("thinning.kept"))].fill_(True)
    with pytest.raises(RuntimeError, match="shape mismatch"):
        trained().load_state_dict(state)


def test_folding_the_adapters_changes_no_vector_and_leaves_them_able_to_learn():
    encoder, folded = thinned(), trained()
    narrow = encoder.transformer.encoder.layer[0].output.dense
    torch.nn.init.normal_(narrow.lora_B["default"].weight)
    folded.load_state_dict(with_adapters_folded(encoder.state_dict()))
    torch.testing.assert_close(read(folded), read(encoder), atol=1e-4, rtol=0)
    folded.encode(DOCUMENTS[:1])[0].pieces[:, 0].sum().backward()
    up = folded.transformer.encoder.layer[0].output.dense.lora_B["default"].weight
    assert not up.any() and up.grad.any()


def thin_run(archive, folder, weight):
    teacher = load_archive(archive).config["model"]["encoder"].as_dict()
    teacher["pretrained_file"] = str(archive)
    overrides = {
        "vocabulary": {"type": "from_files", "directory": str(archive)},
        "model.pretrained_file": str(archive),
        "trainer.num_epochs": 3,
        "validation_data_path": None,
        "trainer.callbacks": [
            {"type": "store_encoder"},
            {"type": "thin_encoder", "heads": 1, "neurons": NEURONS},
            {"type": "imitate_encoder", "encoder": teacher, "weight": weight},
        ],
    }
    return train_model_from_file(CONFIG, folder, overrides).eval()


def test_a_run_thins_its_start_and_imitation_holds_it_near(relation_archive, tmp_path):
    start = read(load_archive(relation_archive).model.eval().encoder)
    free, held = (thin_run(relation_archive, tmp_path / str(w), w) for w in (0, 1000))
    assert distance(read(held.encoder), start) < distance(read(free.encoder), start)
    slim_archive(tmp_path / "1000/model.tar.gz", slim := tmp_path / "slim.tar.gz")
    loaded = load_archive(slim).model.eval()
    assert sizes(loaded.encoder) == {(1, NEURONS)}
    assert distance(read(loaded.encoder), read(held.encoder)) < 0.01
    assert erica_plugins.load(slim, None)(DOCUMENTS[0].text).entities
