import re
import shutil
import socket

import pytest
import torch
import transformers
from allennlp.common.checks import ConfigurationError
from huggingface_hub import constants

from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.loading import load_pretrained
from erica_plugins.errors import InputError
from erica_plugins.pretraining.masked_language import MaskedLanguage
from erica_plugins.text.segmentation import from_text
from tests.tiny_encoders import SIZE, WINDOW

FAMILIES = {
    "electra": SIZE | {"embedding_size": 16},
    "distilbert": {"dim": 32, "n_layers": 1, "n_heads": 2, "hidden_dim": 32},
    "modernbert": SIZE | dict.fromkeys(["bos_token_id", "eos_token_id", "pad_token_id"], 0),
}


def write_encoder(folder, model_type, **settings):
    tokenizer = transformers.AutoTokenizer.from_pretrained("fixtures/encoder")
    config = transformers.AutoConfig.for_model(
        model_type, vocab_size=len(tokenizer), max_position_embeddings=WINDOW, **settings
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("family", FAMILIES)
def test_an_encoder_with_no_pooler_trains_predicts_and_exports(family, tmp_path):
    source = write_encoder(tmp_path / "source", family, **FAMILIES[family])
    settings = {"dropout": 0.0, "attention_dropout": 0.0, "marker_pairs": 1}
    encoder = DocumentEncoder(source, adapter_rank=2, **settings)
    words = [encoder.to_pieces(from_text("Ilsa Voss founded Kelvar. " * 20).word_texts())]
    encoder(words, segments=True)[0].pieces[:, 0].sum().backward()
    torch.optim.SGD(encoder.parameters(), lr=0.01).step()
    trained = encoder(words)[0].pieces
    assert not torch.allclose(DocumentEncoder(source, **settings)(words)[0].pieces, trained)

    encoder.export(tmp_path / "exported")
    encoder.eval().merge_adapters()
    with torch.no_grad():
        for other in (encoder, DocumentEncoder(str(tmp_path / "exported")).eval()):
            torch.testing.assert_close(other(words)[0].pieces, trained, atol=1e-4, rtol=1e-4)
    width = encoder.transformer.get_input_embeddings().embedding_dim
    assert MaskedLanguage(encoder).transform(trained).shape == (len(trained), width)


def test_a_decoder_is_refused(tmp_path):
    source = write_encoder(tmp_path, "gpt2", n_embd=8, n_layer=1, n_head=1)
    with pytest.raises(InputError, match="BERT-style encoder: it is a model of the type gpt2"):
        load_pretrained(source)


def test_a_cached_encoder_opens_no_connection(tmp_path, monkeypatch):
    cached, revision = tmp_path / "models--someone--tiny", "0" * 40
    shutil.copytree("fixtures/encoder", cached / "snapshots" / revision)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(revision)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    for module, name in [(socket.socket, "connect"), (socket, "getaddrinfo")]:
        monkeypatch.setattr(module, name, lambda *args, **_: pytest.fail(f"connects to {args}"))
    encoder = DocumentEncoder("someone/tiny", frozen=True)
    assert len(encoder.encode([from_text("It rained")])[0].pieces) == 2
    assert MaskedLanguage(encoder).bias.shape == (len(encoder.tokenizer),)


@pytest.mark.parametrize("family", ["bert", *FAMILIES])
def test_adapters_on_the_upper_layers_leave_the_lower_out_of_the_backward_pass(family, tmp_path):
    depth = {"n_layers" if family == "distilbert" else "num_hidden_layers": 3}
    source = write_encoder(tmp_path, family, **FAMILIES.get(family, SIZE) | depth)
    encoder = DocumentEncoder(source, adapter_rank=2, adapter_layers=2)
    layers = next(m for m in encoder.modules() if isinstance(m, torch.nn.ModuleList))
    outputs = []
    for layer in layers:
        layer.register_forward_hook(lambda _, __, output: outputs.append(output[0]))
    encoder.encode([from_text("It rained")])[0].pieces[:, 0].sum().backward()
    assert [output.requires_grad for output in outputs] == [False, True, True]
    assert {re.search(r"\.(\d)\.", name)[1] for name in encoder.state_dict()} == {"1", "2"}
    assert all(w.grad.any() for name, w in encoder.named_parameters() if "lora_B" in name)


@pytest.mark.parametrize(("rank", "layers"), [(2, 0), (2, 2), (0, 1)])
def test_adapter_layers_that_cannot_be_are_refused(rank, layers):
    with pytest.raises(ConfigurationError, match="adapter_layers"):
        DocumentEncoder("fixtures/encoder", adapter_rank=rank, adapter_layers=layers)


@pytest.mark.parametrize("family", ["bert", *FAMILIES])
def test_an_encoder_keeps_its_lower_layers_and_exports_only_those(family, tmp_path):
    depth = {"n_layers" if family == "distilbert" else "num_hidden_layers": 3}
    source = write_encoder(tmp_path / "source", family, **FAMILIES.get(family, SIZE) | depth)
    cut, documents = DocumentEncoder(source, layers=2).eval(), [from_text("It rained")]
    cut.export(tmp_path / "cut")
    whole, again = (DocumentEncoder(str(p)).eval() for p in (source, tmp_path / "cut"))
    assert again.transformer.config.num_hidden_layers == 2
    vectors = cut.encode(documents)[0].pieces
    assert torch.equal(again.encode(documents)[0].pieces, vectors)
    assert not torch.equal(whole.encode(documents)[0].pieces, vectors)
    with pytest.raises(InputError, match="layers is 4: it must be from 1 to 3"):
        DocumentEncoder(source, layers=4)


def test_layers_under_the_adapters_train_in_int8_with_nearly_the_same_gradients(tmp_path):
    source = write_encoder(tmp_path, "bert", **SIZE | {"num_hidden_layers": 3})
    documents = [
        from_text("Ilsa Voss founded Kelvar in Orvale."),
        from_text("It rained all day in Orvale"),
    ]
    settings = {"adapter_rank": 2, "adapter_layers": 1, "dropout": 0.0, "attention_dropout": 0.0}
    results = []
    for in_int8 in (False, True):
        torch.manual_seed(0)
        encoder = DocumentEncoder(source, reduced_precision=in_int8, **settings)
        pieces = torch.cat([vectors.pieces for vectors in encoder.encode(documents)])
        pieces[:, 0].sum().backward()
        gradients = [w.grad.flatten() for w in encoder.parameters() if w.requires_grad]
        results.append((pieces.detach(), torch.cat(gradients)))
    for exact, rounded in zip(*results, strict=True):
        assert 0 < (exact - rounded).norm() < 0.05 * exact.norm()
