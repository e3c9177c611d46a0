import shutil

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file

from erica_plugins.document import WordRange
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.pooling import MeanPooler
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.encoding.windows import overlapping_windows
from erica_plugins.errors import InputError
from erica_plugins.text.segmentation import from_text, from_tokens
from tests.tiny_encoders import WINDOW


@pytest.fixture(scope="module", params=["bert", "roberta"])
def encoder(request, roberta_folder):
    return DocumentEncoder(
        str(roberta_folder) if request.param == "roberta" else "fixtures/encoder"
    ).eval()


def plain_output(encoder, *parts):
    ids = [encoder.to_pieces.start_id]
    for part in parts:
        ids += [*part, encoder.to_pieces.separator_id]
    return encoder.transformer(torch.tensor([ids])).last_hidden_state[0]


@given(st.integers(0, 400), st.integers(2, 60), st.data())
def test_windows_keep_each_position_once_away_from_edges(length, size, data):
    overlap = data.draw(st.integers(0, size - 1))
    windows = overlapping_windows(length, size, overlap)
    assert [p for w in windows for p in range(w.keep_start, w.keep_end)] == list(range(length))
    for window in windows:
        assert window.end - window.start <= size and window.end <= length
        assert window.keep_start == 0 or window.keep_start - window.start >= overlap // 2
        assert window.keep_end == length or window.end - window.keep_end >= overlap // 2


@pytest.mark.parametrize("length", [0, 1, *range(WINDOW - 3, WINDOW + 2), 2 * WINDOW + 1])
def test_each_piece_has_the_vector_of_its_window(encoder, length):
    assert encoder.window == WINDOW
    ids = [10 + position % 50 for position in range(length)]
    (vectors,) = encoder([[[piece] for piece in ids]])
    assert vectors.words.shape == (length, 32)
    for start, end, keep_start, keep_end in overlapping_windows(
        length, WINDOW - 2, encoder.overlap
    ):
        expected = plain_output(encoder, ids[start:end])[1:][keep_start - start : keep_end - start]
        torch.testing.assert_close(vectors.pieces[keep_start:keep_end], expected)


def test_a_prefix_is_read_but_shifts_no_word(encoder):
    (vectors,) = encoder([[[10], [11, 12]]], prefixes=[[20, 21]])
    torch.testing.assert_close(vectors.pieces, plain_output(encoder, [20, 21], [10, 11, 12])[4:7])


@pytest.mark.parametrize(
    "word", ["[SEP]", "[PAD]", "[CLS]", "[MASK]", "</s>", "<pad>", "<s>", "@@PADDING@@", "*"]
)
def test_special_token_text_is_ordinary_text(encoder, word):
    (pieces,) = encoder.to_pieces([word])
    assert encoder.to_pieces.special_ids.isdisjoint(pieces)
    assert encoder.tokenizer.decode(pieces).replace(" ", "").lower() == word.lower()


def test_blank_tokens_keep_their_place(encoder):
    (vectors,) = encoder.encode([from_tokens([["Ilsa", "", "\u200b", "left"]])])
    assert len(vectors.words) == 4 and vectors.words.isfinite().all()


def test_a_batch_changes_no_vector(encoder):
    documents = [from_text(text) for text in ["Ilsa left.", "", "Rain fell. " * 50, "Ilsa met."]]
    for document, vectors in zip(documents, encoder.encode(documents), strict=True):
        torch.testing.assert_close(vectors.pieces, encoder.encode([document])[0].pieces)


def test_an_entity_is_the_mean_of_its_mentions_means():
    # Words have pieces (1, 2, 6), (10) and (20). The first mention is 19 / 4, the second 20.
    pieces = torch.tensor([[1.0], [2.0], [6.0], [10.0], [20.0]])
    vectors = DocumentVectors(pieces, torch.tensor([0, 3, 4, 5]))
    entities = [[WordRange(0, 2), WordRange(2, 3)], [WordRange(0, 1)]]
    assert MeanPooler()(vectors, entities).tolist() == [[(4.75 + 20) / 2], [3.0]]


def test_adapters_alone_are_stored():
    state = DocumentEncoder("fixtures/encoder", adapter_rank=2).state_dict()
    assert state and all(".lora_" in name for name in state)


def test_merged_adapters_compute_export_and_train_as_before(tmp_path):
    encoder = DocumentEncoder("fixtures/encoder", adapter_rank=2).eval()
    adapters = [p for p in encoder.parameters() if p.requires_grad]
    for weight in adapters:
        torch.nn.init.normal_(weight, std=0.1)
    words = [[[10], [11, 12]]]
    before = encoder(words)[0].pieces
    encoder.merge_adapters()
    assert not encoder(words)[0].pieces.requires_grad
    encoder.export(tmp_path)
    for same in (encoder, DocumentEncoder(str(tmp_path)).eval()):
        torch.testing.assert_close(same(words)[0].pieces, before)
    encoder.train()(words)[0].pieces.sum().backward()
    assert all(weight.grad is not None for weight in adapters)


def test_a_window_past_the_positions_is_refused():
    with pytest.raises(ConfigurationError, match="takes 4 to 64"):
        DocumentEncoder("fixtures/encoder", window=65)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree("fixtures/encoder", tmp_path / "encoder")


def test_position_ids_in_the_weights_are_harmless(folder):
    weights = load_file("fixtures/encoder/model.safetensors")
    save_file(weights | {"embeddings.position_ids": torch.arange(64)}, folder / "model.safetensors")
    encoder = DocumentEncoder(str(folder))
    old_state = encoder.state_dict() | {"transformer.embeddings.position_ids": torch.arange(64)}
    assert not any(encoder.load_state_dict(old_state))


def test_a_missing_weight_is_an_error(folder):
    weights = load_file("fixtures/encoder/model.safetensors")
    del weights["encoder.layer.0.output.dense.bias"]
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(
        InputError, match=r"lacks the weights encoder\.layer\.0\.output\.dense\.bias"
    ):
        DocumentEncoder(str(folder))


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_missing_file_is_named(folder, name):
    (folder / name).unlink()
    with pytest.raises(InputError, match=name):
        DocumentEncoder(str(folder))
